package dev.caravan.linux;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;

/** An open file descriptor, closed on exec. For what Java's channels cannot do: FIFOs, epoll, paths under a folder. */
public record Descriptor(int number) implements AutoCloseable {
    static final int O_RDONLY = 0;
    static final int O_WRONLY = 1;
    static final int O_RDWR = 2;
    static final int O_CLOEXEC = 0x80000;
    static final int O_NOCTTY = 0x100;
    private static final int O_CREAT = 0x40;
    private static final int O_EXCL = 0x80;
    private static final int O_APPEND = 0x400;
    static final int O_NONBLOCK = 0x800;
    static final int O_PATH = 0x200000;
    static final int AT_FDCWD = -100;
    private static final int MODE_RW = 0600;
    private static final int MODE_RW_R_R = 0644;
    private static final int MODE_RW_RW_RW = 0666;

    /** Opens a folder, which may not itself be a symbolic link. */
    public static Descriptor folder(Path path) throws SystemCallException {
        return open(AT_FDCWD, path, O_PATH | Architecture.O_DIRECTORY | Architecture.O_NOFOLLOW);
    }

    /**
     * Opens a FIFO for reads that never block, and makes it if need be. Any user may write to it, since a task reopens
     * it as /dev/stdout, so keep it in a private folder.
     */
    public static Descriptor fifo(Path path) throws SystemCallException {
        if (!Files.exists(path)) {
            try (var arena = Arena.ofConfined()) {
                long name = Libc.string(arena, path);
                Libc.call("make " + path, "mkfifo", name, MODE_RW_RW_RW);
                Libc.call("set the mode of " + path, "chmod", name, MODE_RW_RW_RW);
            }
        }
        return open(AT_FDCWD, path, O_RDWR | O_NONBLOCK);
    }

    /** Opens an existing file both ways. A process that writes to a FIFO so opened never gets SIGPIPE. */
    public static Descriptor readWrite(Path path) throws SystemCallException {
        return open(AT_FDCWD, path, O_RDWR);
    }

    /** Holds on to whatever has this name, without opening it or following a link. */
    public static Descriptor entry(Path path) throws SystemCallException {
        return open(AT_FDCWD, path, O_PATH | Architecture.O_NOFOLLOW);
    }

    public static Descriptor readOnly(Path path) throws SystemCallException {
        return open(path, O_RDONLY);
    }

    public static Descriptor writeOnly(Path path) throws SystemCallException {
        return open(path, O_WRONLY);
    }

    /** Makes a file that must not exist yet, and that only its owner can read. */
    public static Descriptor createPrivate(Path path) throws SystemCallException {
        return open(AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL, MODE_RW);
    }

    /** A descriptor that becomes readable when the process exits, whether or not it is our child. */
    public static Descriptor process(int pid) throws SystemCallException {
        return new Descriptor(Libc.call("watch process " + pid, "syscall", Architecture.SYS_PIDFD_OPEN, pid));
    }

    /** Refers to a file without opening it for reading or writing. */
    static Descriptor reference(Path path) throws SystemCallException {
        return open(AT_FDCWD, path, O_PATH);
    }

    /** Opens a file of this folder for appending. It follows no link, and does not hang on a planted FIFO. */
    public Descriptor append(String name) throws SystemCallException {
        return open(number, name, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | Architecture.O_NOFOLLOW);
    }

    /** A short path to what is open here, wherever that has moved since. */
    public Path path() {
        return Path.of("/proc/self/fd/" + number);
    }

    /** The same for another process, which must be our user's or root's. */
    Path pathForOthers() {
        return Path.of("/proc/" + ProcessHandle.current().pid() + "/fd/" + number);
    }

    void setMode(int mode) throws IOException {
        Files.setAttribute(path(), "unix:mode", mode);
    }

    /** Writes what there is room for now, and returns how many bytes that was. */
    int offer(MemorySegment bytes) throws SystemCallException {
        try {
            return Libc.call("write", "write", number, bytes.address(), bytes.byteSize());
        } catch (SystemCallException e) {
            if (e.errno() == SystemCallException.EAGAIN) return 0;
            throw e;
        }
    }

    /** Returns how many bytes were read, or 0 if there are none for now. */
    public int read(MemorySegment buffer) throws SystemCallException {
        try {
            return Libc.call("read", "read", number, buffer.address(), buffer.byteSize());
        } catch (SystemCallException e) {
            if (e.errno() == SystemCallException.EAGAIN) return 0;
            throw e;
        }
    }

    public void write(MemorySegment bytes) throws SystemCallException {
        long written = 0;
        while (written < bytes.byteSize()) {
            written += Libc.call("write", "write", number, bytes.address() + written, bytes.byteSize() - written);
        }
    }

    @Override
    public void close() {
        Libc.invoke("close", number);
    }

    static Descriptor open(Path path, int flags) throws SystemCallException {
        return open(AT_FDCWD, path, flags);
    }

    private static Descriptor open(int folder, Object path, int flags) throws SystemCallException {
        return open(folder, path, flags, MODE_RW_R_R);
    }

    private static Descriptor open(int folder, Object path, int flags, int mode) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            long name = Libc.string(arena, path);
            return new Descriptor(
                    Libc.call("open " + path, "openat", folder, name, flags | O_CLOEXEC | O_NOCTTY, mode));
        }
    }
}
