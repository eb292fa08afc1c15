package dev.caravan.cli.servers;

import static java.util.Objects.requireNonNull;

import dev.caravan.agent.backup.SnapshotFile;
import dev.caravan.cli.output.CommandException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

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
        Path target = Path.of(name).toAbsolutePath();
        try {
            Path partial = Files.createTempFile(requireNonNull(target.getParent()), ".snapshot", ".partial");
            try (FileChannel file = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                Files.write(partial, archive);
                file.force(true);
                Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException e) {
            throw CommandException.cannot("write " + name, e);
        }
    }
}
