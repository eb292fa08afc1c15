package dev.caravan.node.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A folder that no task can reach, in which files are gathered before they move into an allocation. Closing deletes it.
 */
public record Staging(Path folder) implements AutoCloseable {
    private static final String NAME = ".staging";

    /** It is beside the allocations, so that a move into one copies nothing. */
    public static Staging in(Path allocFolder) throws IOException {
        return new Staging(Files.createTempDirectory(Files.createDirectories(allocFolder.resolve(NAME)), ""));
    }

    /** Deletes what an agent that was killed has left. */
    public static void clear(Path allocFolder) throws IOException {
        AllocFolder.deleteTree(allocFolder.resolve(NAME));
    }

    @Override
    public void close() throws IOException {
        AllocFolder.deleteTree(folder);
    }
}
