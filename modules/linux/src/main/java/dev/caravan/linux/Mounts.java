package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** File systems: how full they are, and mounting the small ones that keep secrets off the disk. */
public final class Mounts {
    private static final int MS_NOSUID = 2;
    private static final int MS_NODEV = 4;
    private static final int MS_NOEXEC = 8;
    private static final int MS_BIND = 0x1000;
    private static final int MS_REC = 0x4000;
    private static final int MS_SLAVE = 0x80000;
    static final int MS_PRIVATE = 0x40000;
    static final int MNT_DETACH = 2;
    private static final int UMOUNT_NOFOLLOW = 8;
    private static final int STATVFS_LONGS = 16;

    /** The space and inodes of a file system. {@code availableBytes} leaves out what is kept for root. */
    public record Usage(long sizeBytes, long usedBytes, long availableBytes, long inodes, long freeInodes) {
        public double usedPercent() {
            return usedBytes == 0 ? 0 : 100.0 * usedBytes / (usedBytes + availableBytes);
        }

        public double inodesUsedPercent() {
            return inodes == 0 ? 0 : 100.0 * (inodes - freeInodes) / inodes;
        }
    }

    private Mounts() {}

    public static Usage usage(Path path) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG, STATVFS_LONGS);
            Libc.call("measure " + path, "statvfs", Libc.string(arena, path), out.address());
            // struct statvfs: bsize, frsize, blocks, bfree, bavail, files, ffree
            long[] f = out.toArray(JAVA_LONG);
            return new Usage(f[2] * f[1], (f[2] - f[3]) * f[1], f[4] * f[1], f[5], f[6]);
        }
    }

    /** Mounts an empty file system in memory, which anyone who can reach it may write to. */
    public static void mountMemory(Path folder, int sizeMb) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            long tmpfs = Libc.string(arena, "tmpfs");
            long options = Libc.string(arena, "mode=0777,size=" + sizeMb + "m");
            int flags = MS_NOSUID | MS_NODEV | MS_NOEXEC;
            Libc.call("mount " + folder, "mount", tmpfs, Libc.string(arena, folder), tmpfs, flags, options);
        }
    }

    static void bind(Path source, Path target) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            Libc.call("mount " + target, "mount", Libc.string(arena, source), Libc.string(arena, target), 0, MS_BIND);
        }
    }

    /** Keeps what is mounted in this thread's namespace from showing in the host's. */
    static void stopPropagating() throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            Libc.call("detach from the host's mounts", "mount", 0, Libc.string(arena, "/"), 0, MS_REC | MS_SLAVE);
        }
    }

    /** Mounts the root upon itself. Whoever joins the namespace then starts in a root that can be left. */
    static void stackRoot() throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            long root = Libc.string(arena, "/");
            Libc.call("mount the root upon itself", "mount", root, root, 0, MS_BIND | MS_REC);
        }
    }

    /** The magic number of the file system that holds a file; 0 if there is no such file. */
    static long fileSystemType(Path path) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG, STATVFS_LONGS);
            Libc.invoke("statfs", Libc.string(arena, path), out.address());
            return out.get(JAVA_LONG, 0);
        }
    }

    /** Unmounts whatever is mounted at this folder. */
    public static void unmount(Path folder) {
        try (var arena = Arena.ofConfined()) {
            Libc.invoke("umount2", Libc.string(arena, folder), MNT_DETACH | UMOUNT_NOFOLLOW);
        }
    }
}
