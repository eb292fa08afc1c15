package dev.caravan.node.secret;

import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The programs in {@code common_plugin_dir/secrets} that provide secrets. Safe for any thread. */
public final class SecretPlugins {
    /** What the names of the attributes begin with. */
    public static final String ATTRIBUTES = "plugins.secrets.";

    private static final Logger LOG = LoggerFactory.getLogger(SecretPlugins.class);
    private static final Duration FINGERPRINT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration FETCH_TIMEOUT = Duration.ofSeconds(60);
    private static final int MAX_OUTPUT_BYTES = 8 << 20;
    private static final String BUILT_IN_VERSION = "1.0.0";

    private record Reply(
            @Json("type") String type,
            @Json("version") String version,
            @Json("result") Map<String, Object> result,
            @Json("error") String error) {}

    private final Path folder;
    private volatile Map<String, Path> programs = Map.of();

    public SecretPlugins(Path commonFolder) {
        folder = commonFolder.resolve("secrets");
    }

    /** Looks for plugins afresh, and returns the node's attributes that name them. */
    public Map<String, String> fingerprint() {
        var versions = new TreeMap<>(Map.of("nomad", BUILT_IN_VERSION, "vault", BUILT_IN_VERSION));
        var found = new HashMap<String, Path>();
        for (Path program : candidates()) {
            String name = String.valueOf(program.getFileName());
            try {
                if (versions.containsKey(name)) throw new IOException("a built-in provider has that name");
                versions.put(name, versionOf(program));
                found.put(name, program);
            } catch (IOException e) {
                LOG.warn("{} is not used as a secrets plugin: {}", program, e.getMessage());
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
        programs = found;
        var attributes = new TreeMap<String, String>();
        versions.forEach((name, version) -> attributes.put(ATTRIBUTES + name + ".version", version));
        return attributes;
    }

    Map<String, Object> fetch(String provider, String path, Map<String, String> variables)
            throws IOException, InterruptedException {
        Path program = programs.get(provider);
        if (program == null) throw new IOException("this node has no secrets plugin \"" + provider + "\"");
        return run(List.of(program.toString(), "fetch", path), variables, FETCH_TIMEOUT)
                .result();
    }

    private List<Path> candidates() {
        if (!Files.isDirectory(folder)) return List.of();
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                    .toList();
        } catch (IOException e) {
            LOG.warn("cannot look for secrets plugins in {}: {}", folder, e.toString());
            return List.of();
        }
    }

    private static String versionOf(Path program) throws IOException, InterruptedException {
        Reply reply = run(List.of(program.toString(), "fingerprint"), Map.of(), FINGERPRINT_TIMEOUT);
        if (!reply.type().equals("secrets")) throw new IOException("its type is not \"secrets\"");
        if (!reply.version().matches("v?\\d+(\\.\\d+)*([-+].*)?")) throw new IOException("it names no valid version");
        return reply.version();
    }

    /** What a plugin prints may be secret: it goes to no file, and only its {@code error} is ever repeated. */
    private static Reply run(List<String> command, Map<String, String> variables, Duration timeout)
            throws IOException, InterruptedException {
        Process process = start(command, variables);
        try {
            process.getOutputStream().close();
            var output = new FutureTask<>(() -> {
                byte[] printed = process.getInputStream().readNBytes(MAX_OUTPUT_BYTES);
                process.getInputStream().close();
                process.waitFor();
                return printed;
            });
            Thread.ofPlatform().daemon().name("secrets-plugin").start(output);
            return replyOf(output.get(timeout.toMillis(), TimeUnit.MILLISECONDS), process.exitValue());
        } catch (TimeoutException e) {
            throw new IOException("the plugin took over " + timeout.toSeconds() + "s", e);
        } catch (ExecutionException e) {
            throw new IOException("cannot read what the plugin printed", e);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private static Process start(List<String> command, Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        try {
            builder.environment().putAll(variables);
        } catch (IllegalArgumentException e) {
            throw new IOException("env has a name or a value that no variable can have", e);
        }
        builder.environment().put("CPI_OPERATION", command.get(1));
        return builder.start();
    }

    private static Reply replyOf(byte[] output, int status) throws IOException {
        String exited = "the plugin exited with " + status;
        try {
            Reply reply = JsonCodec.read(Reply.class, output);
            if (!reply.error().isEmpty()) throw new IOException("the plugin said: " + reply.error());
            if (status != 0) throw new IOException(exited);
            return reply;
        } catch (CodecException e) {
            throw new IOException(status != 0 ? exited : "the plugin did not print the JSON that is expected", e);
        }
    }
}
