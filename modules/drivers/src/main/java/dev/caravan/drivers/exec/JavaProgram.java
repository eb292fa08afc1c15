package dev.caravan.drivers.exec;

import dev.caravan.drivers.Fingerprint;
import dev.caravan.drivers.HostCommand;
import dev.caravan.drivers.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The java driver's program: the first {@code java} on the agent's {@code PATH}. */
final class JavaProgram implements Program {
    private static final Duration VERSION_TIMEOUT = Duration.ofSeconds(30);
    private static final Pattern VERSION =
            Pattern.compile("^\\S+ version \"([^\"]+)\".*\\R(.*)\\R(.*)", Pattern.MULTILINE);

    /** {@code identity} changes when the program is upgraded in place. */
    private record Probe(String identity, Fingerprint fingerprint) {}

    private final String searchPath;
    private volatile @Nullable Probe last;

    JavaProgram(String searchPath) {
        this.searchPath = searchPath;
    }

    @Override
    public Fingerprint fingerprint() {
        Optional<Path> java = locate();
        if (java.isEmpty()) return Fingerprint.undetected("there is no java on the agent's PATH");
        String identity = java.get() + " " + java.get().toFile().lastModified();
        Probe known = last;
        if (known != null && known.identity.equals(identity)) return known.fingerprint;
        Fingerprint found = probe(java.get());
        if (found.detected()) last = new Probe(identity, found);
        return found;
    }

    @Override
    public List<String> read(Options options) {
        String jar = options.text("jar_path");
        String mainClass = options.text("class");
        String classPath = options.text("class_path");
        if (jar.isEmpty() && mainClass.isEmpty()) options.reject("jar_path", "or \"class\" is required");
        var command = new ArrayList<>(List.of(locate().map(Path::toString).orElse("java")));
        command.addAll(options.texts("jvm_options"));
        if (!classPath.isEmpty()) command.addAll(List.of("-classpath", classPath));
        if (!jar.isEmpty()) command.addAll(List.of("-jar", jar));
        if (!mainClass.isEmpty()) command.add(mainClass);
        command.addAll(options.texts("args"));
        return command;
    }

    /** A JDK is often outside the usual folders, as in /opt. */
    @Override
    public List<Path> folders() {
        return locate()
                .map(java -> java.resolve("../..").normalize())
                .filter(home -> Files.isRegularFile(home.resolve("release")))
                .stream()
                .toList();
    }

    private Optional<Path> locate() {
        for (String folder : searchPath.split(":", -1)) {
            Path java = Path.of(folder, "java");
            try {
                if (java.isAbsolute() && Files.isExecutable(java)) return Optional.of(java.toRealPath());
            } catch (IOException _) {
                // It went just now, and a later folder may have another.
            }
        }
        return Optional.empty();
    }

    private static Fingerprint probe(Path java) {
        try {
            Matcher lines = VERSION.matcher(HostCommand.run(List.of(java.toString(), "-version"), "", VERSION_TIMEOUT)
                    .stderr());
            if (!lines.find()) return Fingerprint.undetected(java + " -version names no version");
            return Fingerprint.healthy(Map.of(
                    "driver.java.version", lines.group(1),
                    "driver.java.runtime", lines.group(2),
                    "driver.java.vm", lines.group(3)));
        } catch (IOException e) {
            return Fingerprint.undetected(String.valueOf(e.getMessage()));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Fingerprint.undetected("the agent is stopping");
        }
    }
}
