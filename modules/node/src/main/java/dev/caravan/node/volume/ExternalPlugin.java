package dev.caravan.node.volume;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Durations;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.volume.DynamicVolume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A program in the plugin folder, called as Nomad calls it: the operation as its argument, the rest in DHV_* variables. */
record ExternalPlugin(Path program, String version, Path volumesFolder) implements VolumePlugin {
    private static final Duration FINGERPRINT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private record Fingerprint(@Json("version") String version) {}

    static ExternalPlugin load(Path program, Path volumesFolder) throws IOException, InterruptedException {
        String version = answer(Fingerprint.class, run(program, "fingerprint", Map.of(), FINGERPRINT_TIMEOUT))
                .version();
        if (version.isEmpty()) throw new IOException("it names no version");
        return new ExternalPlugin(program, version, volumesFolder);
    }

    @Override
    public Made create(DynamicVolume volume) throws IOException, InterruptedException {
        Files.createDirectories(volumesFolder);
        Made made = answer(Made.class, run(program, "create", environment(volume), TIMEOUT));
        if (!made.path().startsWith("/")) throw new IOException("the plugin named no absolute path");
        return made;
    }

    @Override
    public void delete(DynamicVolume volume) throws IOException, InterruptedException {
        run(program, "delete", environment(volume), TIMEOUT);
    }

    private Map<String, String> environment(DynamicVolume volume) {
        Map<String, String> variables = new HashMap<>();
        variables.put("DHV_VOLUMES_DIR", volumesFolder.toString());
        variables.put("DHV_PLUGIN_DIR", String.valueOf(program.getParent()));
        variables.put("DHV_NAMESPACE", volume.namespace());
        variables.put("DHV_VOLUME_NAME", volume.name());
        variables.put("DHV_VOLUME_ID", volume.key().toString());
        variables.put("DHV_NODE_ID", volume.home().toString());
        variables.put("DHV_NODE_POOL", volume.nodePool());
        variables.put("DHV_CAPACITY_MIN_BYTES", Long.toString(volume.requestedCapacityMinBytes()));
        variables.put("DHV_CAPACITY_MAX_BYTES", Long.toString(volume.requestedCapacityMaxBytes()));
        variables.put("DHV_PARAMETERS", JsonCodec.writeString(volume.parameters()));
        variables.put("DHV_CREATED_PATH", volume.hostPath());
        return variables;
    }

    private static byte[] run(Path program, String operation, Map<String, String> variables, Duration timeout)
            throws IOException, InterruptedException {
        Path out = Files.createTempFile("caravan-volume", ".out");
        Path err = Files.createTempFile("caravan-volume", ".err");
        try {
            ProcessBuilder builder = new ProcessBuilder(program.toString(), operation)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().putAll(variables);
            builder.environment().put("DHV_OPERATION", operation);
            Process process = builder.start();
            process.getOutputStream().close();
            if (!process.waitFor(timeout)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                throw new IOException("%s %s took over %s".formatted(program, operation, Durations.format(timeout)));
            }
            if (process.exitValue() == 0) return Files.readAllBytes(out);
            String said = new String(Files.readAllBytes(err), UTF_8).strip();
            throw new IOException("%s %s exited with %d: %s".formatted(program, operation, process.exitValue(), said));
        } finally {
            Files.delete(out);
            Files.delete(err);
        }
    }

    private static <T> T answer(Class<T> type, byte[] output) throws IOException {
        try {
            return JsonCodec.read(type, output);
        } catch (CodecException e) {
            throw new IOException("the plugin printed no valid JSON: " + e.getMessage(), e);
        }
    }
}
