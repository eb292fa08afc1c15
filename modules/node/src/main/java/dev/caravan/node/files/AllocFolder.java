package dev.caravan.node.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.linux.Descriptor;
import dev.caravan.linux.Mounts;
import dev.caravan.linux.SystemCallException;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The folder of one allocation: alloc/ for all its tasks, and one folder for each. Tasks can write to nearly all of it,
 * so nothing in it is trusted.
 *
 * @param root has no links in it
 */
public record AllocFolder(Path root) {
    private static final Logger LOG = LoggerFactory.getLogger(AllocFolder.class);
    private static final int MODE_ROOT = 0755;
    private static final int MODE_OPEN = 0777;
    private static final int MODE_TMP = 01777;
    private static final int MODE_PRIVATE = 0700;
    private static final int MODE_SOCKET = 0666;
    private static final int KIND_BITS = 0170000;
    private static final int KIND_SOCKET = 0140000;

    /** The mode and owner of a file to write. A null owner is the agent's. */
    public record Ownership(
            int mode, @Nullable Integer uid, @Nullable Integer gid) {}

    public Path shared() {
        return root.resolve("alloc");
    }

    public Path logs() {
        return shared().resolve("logs");
    }

    public Path task(String task) {
        return root.resolve(task);
    }

    public Path local(String task) {
        return task(task).resolve("local");
    }

    public Path secrets(String task) {
        return task(task).resolve("secrets");
    }

    /** Where a path that a job gives is on the host. It may be relative, or in the terms of an isolated task. */
    public Path onHost(String task, String written) {
        Path path = Path.of(written);
        if (path.startsWith("/alloc") && !path.startsWith(root)) return Path.of(root + written);
        if (path.startsWith("/local") || path.startsWith("/secrets")) {
            return path.startsWith(root) ? path : Path.of(task(task) + written);
        }
        return task(task).resolve(path);
    }

    /** Makes whatever is missing. As root it keeps each task's secrets/ in memory. */
    public void create(TaskGroup group, boolean asRoot) throws IOException {
        make(root, MODE_ROOT);
        for (Path folder : List.of(shared(), logs(), shared().resolve("data"), shared().resolve("tmp"))) {
            make(folder, MODE_OPEN);
        }
        for (Task task : group.tasks()) {
            make(task(task.name()), MODE_OPEN);
            make(local(task.name()), MODE_OPEN);
            make(task(task.name()).resolve("tmp"), MODE_TMP);
            make(secrets(task.name()), MODE_OPEN);
            if (asRoot) mountSecrets(task);
        }
    }

    /** Takes over alloc/data and each task's local/ from an allocation that has ended. */
    public void inherit(AllocFolder predecessor, TaskGroup group) throws IOException {
        for (Path kept : predecessor.disk(group)) {
            if (Files.isDirectory(kept, NOFOLLOW_LINKS))
                Files.move(kept, root.resolve(predecessor.root.relativize(kept)), StandardCopyOption.REPLACE_EXISTING);
        }
    }

    /** The folders that make up the ephemeral disk, less any whose parent a task has swapped for a link. */
    List<Path> disk(TaskGroup group) {
        return Stream.concat(
                        Stream.of(shared().resolve("data")),
                        group.tasks().stream().map(task -> local(task.name())))
                .filter(folder -> Files.isDirectory(parent(folder), NOFOLLOW_LINKS))
                .toList();
    }

    /** Moves a file, or what is in a folder, from {@link Staging} to a path that {@link #confine} returned. */
    public void install(Path staged, Path real) throws IOException {
        makeFolders(parent(real));
        if (!Files.isDirectory(staged, NOFOLLOW_LINKS)) {
            if (Files.isDirectory(real, NOFOLLOW_LINKS)) throw new IOException(root.relativize(real) + " is a folder");
            try (var folder = new PinnedFolder(parent(real))) {
                Files.move(staged, folder.child(real), StandardCopyOption.REPLACE_EXISTING);
            }
            return;
        }
        Path target = confine(real);
        if (!Files.exists(target)) makeLike(staged, target);
        try (Stream<Path> children = Files.list(staged)) {
            for (Path child : children.toList()) install(child, target.resolve(child.getFileName()));
        }
    }

    public void delete(TaskGroup group, boolean asRoot) throws IOException {
        if (!Files.exists(root)) return;
        for (Task task : group.tasks()) {
            if (asRoot && isMounted(secrets(task.name()))) Mounts.unmount(secrets(task.name()));
        }
        deleteTree(root);
    }

    /**
     * Follows the links in a path that need not exist yet.
     *
     * @throws AccessDeniedException if it ends outside this folder
     */
    public Path confine(Path path) throws IOException {
        Path normal = path.normalize();
        Path real = normal.startsWith(root) ? realOf(normal) : normal;
        if (!real.startsWith(root)) throw new AccessDeniedException(null, null, "path escapes the alloc directory");
        return real;
    }

    /** Opens a regular file at a path that {@link #confine} returned. */
    public static FileChannel open(Path real) throws IOException {
        if (!Files.readAttributes(real, BasicFileAttributes.class, NOFOLLOW_LINKS)
                .isRegularFile()) {
            throw new IOException(real.getFileName() + " is not a regular file");
        }
        try (var folder = new PinnedFolder(parent(real))) {
            return FileChannel.open(folder.child(real), StandardOpenOption.READ, NOFOLLOW_LINKS);
        }
    }

    /** Replaces the file at a path that {@link #confine} returned, in one step, making its folders if need be. */
    public static void write(Path real, byte[] content, Ownership ownership) throws IOException {
        makeFolders(parent(real));
        try (var folder = new PinnedFolder(parent(real))) {
            Path temporary = folder.path()
                    .resolve(".tmp-"
                            + Long.toHexString(ThreadLocalRandom.current().nextLong()));
            try {
                try (Descriptor file = Descriptor.createPrivate(temporary)) {
                    Files.write(file.path(), content);
                    if (ownership.uid() != null) Files.setAttribute(file.path(), "unix:uid", ownership.uid());
                    if (ownership.gid() != null) Files.setAttribute(file.path(), "unix:gid", ownership.gid());
                    Files.setAttribute(file.path(), "unix:mode", ownership.mode());
                }
                Files.move(temporary, folder.child(real), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(temporary);
            }
        }
    }

    /** Makes a socket that any user may connect to, in place of whatever has that name. Its path may have any length. */
    public static ServerSocketChannel listen(Path real) throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try (var folder = new PinnedFolder(parent(real))) {
            Files.deleteIfExists(folder.child(real));
            listener.bind(UnixDomainSocketAddress.of(folder.child(real)));
            try (Descriptor made = Descriptor.entry(folder.child(real))) {
                int kind = (int) Files.getAttribute(made.path(), "unix:mode") & KIND_BITS;
                if (kind != KIND_SOCKET) throw new IOException(real.getFileName() + " was replaced");
                Files.setAttribute(made.path(), "unix:mode", MODE_SOCKET);
            }
            return listener;
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    static Path parent(Path path) {
        return requireNonNullElse(path.getParent(), path);
    }

    private static Path realOf(Path path) throws IOException {
        return Files.exists(path) ? path.toRealPath() : realOf(parent(path)).resolve(path.getFileName());
    }

    private static void makeFolders(Path real) throws IOException {
        if (Files.isDirectory(real)) return;
        makeFolders(parent(real));
        make(real, MODE_ROOT);
    }

    private static void make(Path real, int mode) throws IOException {
        try (var parent = new PinnedFolder(parent(real))) {
            Files.createDirectory(parent.child(real));
        } catch (FileAlreadyExistsException _) {
            return;
        }
        try (var made = new PinnedFolder(real)) {
            Files.setAttribute(made.path(), "unix:mode", mode);
        }
    }

    private void mountSecrets(Task task) throws IOException {
        Path folder = secrets(task.name());
        if (isMounted(folder)) return;
        try (var pinned = new PinnedFolder(folder)) {
            Mounts.mountMemory(pinned.path(), Math.max(1, task.resources().secretsMb()));
        } catch (SystemCallException e) {
            LOG.warn("secrets stay on disk in {}: {}", folder, e.getMessage());
        }
    }

    private static boolean isMounted(Path folder) throws IOException {
        return Files.isDirectory(folder, NOFOLLOW_LINKS)
                && !Files.getAttribute(folder, "unix:dev").equals(Files.getAttribute(parent(folder), "unix:dev"));
    }

    private static void makeLike(Path model, Path real) throws IOException {
        make(real, MODE_ROOT);
        try (var made = new PinnedFolder(real)) {
            for (String attribute : List.of("unix:uid", "unix:gid", "unix:mode"))
                Files.setAttribute(made.path(), attribute, Files.getAttribute(model, attribute));
        }
    }

    /** Deletes a folder whose tasks are all dead. It follows no link, and does not enter a mount. */
    public static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS) && !isMounted(path)) {
            if (!Files.isWritable(path) || !Files.isReadable(path)) Files.setAttribute(path, "unix:mode", MODE_PRIVATE);
            try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                for (Path child : children) deleteTree(child);
            }
        }
        Files.deleteIfExists(path);
    }
}
