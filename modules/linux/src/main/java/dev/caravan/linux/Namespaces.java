package dev.caravan.linux;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Makes and joins namespaces. Linux keeps them for each thread, so that is done on threads that are then dropped. */
public final class Namespaces {
    static final int MOUNT = 0x20000;
    static final int IPC = 0x8000000;
    static final int PID = 0x20000000;
    static final int NETWORK = 0x40000000;
    private static final int ROOT_AND_FOLDER = 0x200;
    private static final long NSFS_MAGIC = 0x6e736673;

    private Namespaces() {}

    /** Makes a network namespace that lives on at {@code file}, unless one is there. Its loopback device is down. */
    public static void createNetwork(Path file) throws IOException {
        if (isNamespace(file)) return;
        Files.createDirectories(file.getParent());
        Files.write(file, new byte[0]);
        onSpareThread(() -> {
            Libc.call("make a network namespace", "unshare", NETWORK);
            Mounts.bind(Path.of("/proc/thread-self/ns/net"), file);
            return file;
        });
    }

    /** Has the namespace at {@code source} live on at {@code file}, even once its last process has gone. */
    public static void keep(Path source, Path file) throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, new byte[0]);
        Mounts.bind(source, file);
    }

    /** Lets go of a namespace that {@link #createNetwork} made, if it is there. */
    public static void remove(Path file) throws IOException {
        Mounts.unmount(file);
        Files.deleteIfExists(file);
    }

    /** False for the empty file that a restart of the machine leaves. */
    public static boolean isNamespace(Path file) {
        return Mounts.fileSystemType(file) == NSFS_MAGIC;
    }

    /** Moves the calling thread, which must be a spare one. A PID namespace takes only its children. */
    static void join(List<Descriptor> namespaces) throws SystemCallException {
        if (namespaces.isEmpty()) return;
        Libc.call("leave the other threads' root", "unshare", ROOT_AND_FOLDER);
        for (Descriptor namespace : namespaces) Libc.call("join a namespace", "setns", namespace.number(), 0);
    }

    /** Runs work that changes its thread for good, and waits for it even if interrupted. */
    static <T> T onSpareThread(Callable<T> work) throws IOException {
        return outcome(startSpareThread(work));
    }

    static <T> CompletableFuture<T> startSpareThread(Callable<T> work) {
        var result = new CompletableFuture<T>();
        Thread.ofPlatform().name("launcher").daemon().start(() -> {
            try {
                result.complete(work.call());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    static <T> T outcome(CompletableFuture<T> work) throws IOException {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw new IOException(requireNonNullElse(e.getCause(), e).getMessage(), e);
        }
    }
}
