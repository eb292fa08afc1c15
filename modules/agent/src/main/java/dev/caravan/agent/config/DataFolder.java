package dev.caravan.agent.config;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/** Makes an agent's data folder, and on closing deletes it if it is a temporary one. Close it last. */
public final class DataFolder implements AutoCloseable {
    private final Path path;
    private final boolean temporary;

    private DataFolder(Path path, boolean temporary) {
        this.path = path;
        this.temporary = temporary;
    }

    /** A real one is for the agent's user alone. Others may pass through a temporary one, to reach their tasks. */
    public static DataFolder create(AgentConfig config) throws IOException {
        Path path = config.dataFolder();
        try {
            if (config.temporary()) {
                Files.setPosixFilePermissions(
                        Files.createDirectory(path), PosixFilePermissions.fromString("rwx--x--x"));
            } else if (!Files.isDirectory(path)) {
                Files.setPosixFilePermissions(
                        Files.createDirectories(path), PosixFilePermissions.fromString("rwx------"));
            }
            ServerSection server = config.server();
            if (server != null && !Files.isDirectory(server.folder())) {
                Files.setPosixFilePermissions(
                        Files.createDirectories(server.folder()), PosixFilePermissions.fromString("rwx------"));
            }
        } catch (FileSystemException e) {
            String reason = e instanceof FileAlreadyExistsException
                    ? "a file is in the way"
                    : requireNonNullElse(e.getReason(), "permission denied");
            throw new IOException("cannot make the data folder " + e.getFile() + ": " + reason, e);
        }
        return new DataFolder(path, config.temporary());
    }

    @Override
    public void close() throws IOException {
        if (!temporary) return;
        Files.walkFileTree(path, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                Files.deleteIfExists(file);
                return FileVisitResult.CONTINUE;
            }

            // The supervisor may be deleting its own files just now.
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                if (failure instanceof NoSuchFileException) return FileVisitResult.CONTINUE;
                throw failure;
            }

            @Override
            public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) throws IOException {
                Files.delete(folder);
                return FileVisitResult.CONTINUE;
            }
        });
    }
}
