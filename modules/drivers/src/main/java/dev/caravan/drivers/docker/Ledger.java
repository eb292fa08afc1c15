package dev.caravan.drivers.docker;

import dev.caravan.linux.DurableFiles;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.supervisor.LogSettings;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * The containers that this node has made and still wants, as a folder for each. An entry is opened before its container
 * is made and closed after that is removed, so a container with no entry is dangling.
 */
record Ledger(Path folder) {
    private static final String RUN_FILE = "run.json";

    /**
     * What it takes to look after a task's container, even while the engine is away.
     *
     * @param logFolder empty if its output is not collected
     * @param ports by label, as the container sees them
     */
    record Run(
            String containerId,
            boolean terminal,
            String logFolder,
            String logName,
            int maxLogFiles,
            long maxLogFileBytes,
            Map<String, Integer> ports,
            boolean advertiseIpv6) {
        Optional<LogSettings> logs() {
            if (logFolder.isEmpty()) return Optional.empty();
            return Optional.of(new LogSettings(Path.of(logFolder), logName, maxLogFiles, maxLogFileBytes));
        }
    }

    Path open(String entry) throws IOException {
        return Files.createDirectories(folder.resolve(entry));
    }

    boolean has(String entry) {
        return !entry.isEmpty() && Files.isDirectory(folder.resolve(entry));
    }

    void save(String entry, Run run) throws IOException {
        DurableFiles.writeUnsynced(open(entry).resolve(RUN_FILE), JsonCodec.write(run));
    }

    /** Nothing if no run was saved, or a power cut tore it, which also ended the container. */
    Optional<Run> load(String entry) throws IOException {
        try {
            return Optional.of(JsonCodec.read(
                    Run.class, Files.readAllBytes(folder.resolve(entry).resolve(RUN_FILE))));
        } catch (NoSuchFileException | CodecException _) {
            return Optional.empty();
        }
    }

    void close(String entry) throws IOException {
        if (!has(entry)) return;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve(entry))) {
            for (Path file : files) Files.delete(file);
        }
        Files.delete(folder.resolve(entry));
    }
}
