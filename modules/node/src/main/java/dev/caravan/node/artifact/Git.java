package dev.caravan.node.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.drivers.HostCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Clones a repository with the machine's own git, which may reach only other machines and never this one's files. */
final class Git {
    /** The download as a whole has the deadline. */
    private static final Duration PATIENCE = Duration.ofDays(365);

    private static final int MODE_KEY = 0600;

    private final Source source;
    private final Map<String, String> environment;

    Git(Source source, boolean insecure, Map<String, String> inherited) {
        this.source = source;
        environment = new HashMap<>(inherited);
        environment.put("GIT_TERMINAL_PROMPT", "0");
        environment.put("GIT_ALLOW_PROTOCOL", "http:https:ssh:git");
        if (insecure) environment.put("GIT_SSL_NO_VERIFY", "true");
    }

    /** {@code target} does not exist yet, and a key may be kept beside it. */
    void cloneInto(Path target) throws IOException, InterruptedException {
        String ref = source.option("ref");
        String depth = source.option("depth");
        if (ref.startsWith("-")) throw new IllegalArgumentException("a ref cannot start with a dash");
        if (!depth.matches("[0-9]*")) throw new IllegalArgumentException("depth must be a number");
        List<String> shallow = depth.matches("0*") ? List.of() : List.of("--depth=" + depth);
        if (!source.option("sshkey").isEmpty()) useKey(target.resolveSibling("key"));

        Files.createDirectory(target);
        List<String> branch = ref.isEmpty() || shallow.isEmpty() ? List.of() : List.of("--branch=" + ref);
        run(target, List.of(List.of("clone", "--quiet"), shallow, branch, List.of("--", source.location(), ".")));
        if (!ref.isEmpty() && branch.isEmpty()) run(target, List.of(List.of("checkout", "--quiet", ref, "--")));
        if (Files.exists(target.resolve(".gitmodules"))) {
            run(target, List.of(List.of("submodule", "update", "--quiet", "--init", "--recursive"), shallow));
        }
    }

    private void useKey(Path file) throws IOException {
        String key = new String(Base64.getMimeDecoder().decode(source.option("sshkey")), UTF_8);
        Files.setAttribute(Files.writeString(file, key.strip() + "\n"), "unix:mode", MODE_KEY);
        environment.put("CARAVAN_SSH_KEY", file.toString());
        environment.put(
                "GIT_SSH_COMMAND", environment.getOrDefault("GIT_SSH_COMMAND", "ssh") + " -i \"$CARAVAN_SSH_KEY\"");
    }

    private void run(Path folder, List<List<String>> arguments) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of("git"));
        arguments.forEach(command::addAll);
        var process = new ProcessBuilder(command).directory(folder.toFile());
        process.environment().clear();
        process.environment().putAll(environment);
        HostCommand done = HostCommand.run(process, "", PATIENCE);
        if (done.exitCode() != 0)
            throw new IOException(
                    "git " + command.get(1) + " failed: " + done.stderr().strip());
    }
}
