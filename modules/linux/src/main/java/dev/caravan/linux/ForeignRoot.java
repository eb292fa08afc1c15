package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;

/** A folder that a task controls. Paths and links in it resolve as they would if it were the root, so none leads out. */
public record ForeignRoot(Descriptor top) implements AutoCloseable {
    private static final int SYS_OPENAT2 = 437;
    private static final int RESOLVE_NO_MAGICLINKS = 0x02;
    private static final int RESOLVE_NO_SYMLINKS = 0x04;
    private static final int RESOLVE_IN_ROOT = 0x10;
    private static final int ATTEMPTS = 100;
    private static final int MODE_FOLDER = 0755;
    private static final int MODE_BITS = 07777;
    private static final int EXECUTE = 0111;
    private static final long DEVPTS_MAGIC = 0x1cd1;

    /** The root of a running process. */
    public static ForeignRoot of(int pid) throws SystemCallException {
        return new ForeignRoot(Descriptor.reference(ProcessInfo.file(pid, "root")));
    }

    /** Whether there is a file to run at this path. Downloads and templates come with no execute bit, so it adds that. */
    public boolean offersProgram(Path path) {
        try (Descriptor file = open(path, 0, 0)) {
            if (!Files.isRegularFile(file.path())) return false;
            int mode = (Integer) Files.getAttribute(file.path(), "unix:mode") & MODE_BITS;
            if ((mode & EXECUTE) == 0) Files.setAttribute(file.path(), "unix:mode", mode | EXECUTE);
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    /** The device that makes terminals in this root. */
    public Descriptor terminalSource() throws IOException {
        Descriptor found = open(Path.of("/dev/pts/ptmx"), 0, RESOLVE_NO_SYMLINKS);
        if (Mounts.fileSystemType(found.path()) == DEVPTS_MAGIC) return found;
        found.close();
        throw new IOException("the task's /dev/pts is gone");
    }

    @Override
    public void close() {
        top.close();
    }

    /** Opens a folder, making it and its parents if need be. */
    Descriptor folder(Path path) throws IOException {
        return folder(path, 0);
    }

    /** Likewise, and refuses links. */
    Descriptor plainFolder(Path path) throws IOException {
        return folder(path, RESOLVE_NO_SYMLINKS);
    }

    Optional<Descriptor> existingPlainFolder(Path path) {
        try {
            return Optional.of(open(path, Architecture.O_DIRECTORY, RESOLVE_NO_SYMLINKS));
        } catch (SystemCallException _) {
            return Optional.empty();
        }
    }

    /** A place to mount a file on: what is at this path, a link too, or else a new empty file. */
    Descriptor file(Path path) throws IOException {
        try (Descriptor parent = folder(requireNonNullElse(path.getParent(), path))) {
            Path file = parent.path().resolve(path.getFileName());
            if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) Files.createFile(file);
        }
        return open(path, Architecture.O_NOFOLLOW, 0);
    }

    private Descriptor folder(Path path, int rules) throws IOException {
        try {
            return open(path, Architecture.O_DIRECTORY, rules);
        } catch (SystemCallException e) {
            if (e.errno() != SystemCallException.ENOENT || path.getParent() == null) throw e;
        }
        try (Descriptor parent = folder(path.getParent(), rules)) {
            Files.createDirectory(parent.path().resolve(path.getFileName()));
        } catch (FileAlreadyExistsException _) {
            return open(path, Architecture.O_DIRECTORY, rules);
        }
        Descriptor made = open(path, Architecture.O_DIRECTORY, rules);
        made.setMode(MODE_FOLDER);
        return made;
    }

    private Descriptor open(Path path, int flags, int rules) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            long name = Libc.string(arena, path);
            long all = flags | Descriptor.O_PATH | Descriptor.O_CLOEXEC;
            var how = arena.allocateFrom(JAVA_LONG, all, 0, rules | RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS);
            for (int attempt = 1; ; attempt++) {
                try {
                    return new Descriptor(Libc.call(
                            "open " + path, "syscall", SYS_OPENAT2, top.number(), name, how.address(), how.byteSize()));
                } catch (SystemCallException e) {
                    // A rename or a mount anywhere on the machine makes the kernel doubt a ".." that it has followed.
                    if (e.errno() != SystemCallException.EAGAIN || attempt == ATTEMPTS) throw e;
                }
            }
        }
    }
}
