package dev.caravan.cli.servers;

import dev.caravan.agent.backup.SnapshotFile;
import dev.caravan.cli.output.CommandException;
import dev.caravan.linux.DurableFiles;
import java.io.IOException;
import java.nio.file.Path;

/** Reading and writing the files that hold snapshots. */
final class Snapshots {
    private Snapshots() {}

    static SnapshotFile open(String name, byte[] archive) {
        try {
            return new SnapshotFile(archive);
        } catch (IOException e) {
            throw new CommandException("Cannot use " + name + ", since " + e.getMessage(), e);
        }
    }

    static byte[] redacted(String name, byte[] archive) {
        try {
            return open(name, archive).redacted();
        } catch (IOException e) {
            throw CommandException.cannot("redact " + name, e);
        }
    }

    /** Only its owner can read it, and an older file of that name stays until the new one is whole on disk. */
    static void write(String name, byte[] archive) {
        try {
            DurableFiles.write(Path.of(name), archive);
        } catch (IOException e) {
            throw CommandException.cannot("write " + name, e);
        }
    }
}
