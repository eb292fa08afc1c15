package dev.caravan.linux;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Writes files that only their owner can read, and that after a crash are there whole or not at all. */
public final class DurableFiles {
    /** The ending of a file that is still being written. */
    public static final String PARTIAL = ".partial";

    @FunctionalInterface
    public interface Content {
        void writeTo(FileChannel file) throws IOException;
    }

    private DurableFiles() {}

    public static void write(Path target, byte[] content) throws IOException {
        write(target, file -> {
            for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) file.write(rest);
        });
    }

    public static void write(Path target, Content content) throws IOException {
        Path partial = target.resolveSibling(target.getFileName() + PARTIAL);
        var options = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        Files.deleteIfExists(partial);
        try (FileChannel file = FileChannel.open(partial, options, ownerOnly)) {
            content.writeTo(file);
            file.force(true);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
        syncParent(target);
    }

    public static void syncParent(Path file) throws IOException {
        try (FileChannel folder =
                FileChannel.open(requireNonNull(file.toAbsolutePath().getParent()))) {
            folder.force(true);
        }
    }
}
