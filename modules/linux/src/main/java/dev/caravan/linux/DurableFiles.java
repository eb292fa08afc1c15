package dev.caravan.linux;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes files that only their owner can read, and that after a crash are there whole or not at all. */
public final class DurableFiles {
    /** The ending of a file that is still being written. */
    public static final String PARTIAL = ".partial";

    @FunctionalInterface
    public interface Content {
        void writeTo(FileChannel file) throws IOException;
    }

    private static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    private DurableFiles() {}

    /** Does not wait for the disk, so the file is whole after a crash of the process, and perhaps not after a power cut. */
    public static void writeUnsynced(Path target, byte[] content) throws IOException {
        Path partial = freshPartial(target);
        try {
            Files.move(Files.write(partial, content), target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Files.deleteIfExists(partial);
            throw e;
        }
    }

    public static void write(Path target, byte[] content) throws IOException {
        write(target, file -> {
            for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) file.write(rest);
        });
    }

    public static void write(Path target, Content content) throws IOException {
        Path partial = freshPartial(target);
        try (FileChannel file = FileChannel.open(partial, StandardOpenOption.WRITE)) {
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

    private static Path freshPartial(Path target) throws IOException {
        Path partial = target.resolveSibling(target.getFileName() + PARTIAL);
        Files.deleteIfExists(partial);
        return Files.createFile(partial, OWNER_ONLY);
    }
}
