package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.nio.file.Path;

/** A mount that is made first and attached afterwards, so that no one sees it before it is restricted. */
record MountTree(Descriptor top) implements AutoCloseable {
    static final int READ_ONLY = 1;
    static final int NO_SETUID = 2;
    static final int NO_DEVICES = 4;
    static final int NO_PROGRAMS = 8;

    private static final int SYS_OPEN_TREE = 428;
    private static final int SYS_MOVE_MOUNT = 429;
    private static final int SYS_FSOPEN = 430;
    private static final int SYS_FSCONFIG = 431;
    private static final int SYS_FSMOUNT = 432;
    private static final int SYS_MOUNT_SETATTR = 442;
    private static final int CLOEXEC = 1;
    private static final int OPEN_TREE_CLONE = 1;
    private static final int AT_EMPTY_PATH = 0x1000;
    private static final int AT_RECURSIVE = 0x8000;
    private static final int BOTH_PATHS_EMPTY = 0x44;
    private static final int SET_FLAG = 0;
    private static final int SET_STRING = 1;
    private static final int CREATE = 6;

    /** Whether the kernel has these calls, the last of which came with Linux 5.12. */
    static boolean isSupported() {
        try {
            Libc.call("try mount_setattr", "syscall", SYS_MOUNT_SETATTR, -1);
            return true;
        } catch (SystemCallException e) {
            return e.errno() == SystemCallException.EINVAL;
        }
    }

    static MountTree copyOf(Path source, boolean withSubmounts) throws SystemCallException {
        int flags = OPEN_TREE_CLONE | Descriptor.O_CLOEXEC | (withSubmounts ? AT_RECURSIVE : 0);
        try (var arena = Arena.ofConfined()) {
            long path = Libc.string(arena, source);
            return new MountTree(new Descriptor(
                    Libc.call("mount " + source, "syscall", SYS_OPEN_TREE, Descriptor.AT_FDCWD, path, flags)));
        }
    }

    /** A new file system. Each option is {@code NAME} or {@code NAME=VALUE}. */
    static MountTree create(String type, String... options) throws SystemCallException {
        String action = "mount a file system of type " + type;
        try (var arena = Arena.ofConfined();
                var setup =
                        new Descriptor(Libc.call(action, "syscall", SYS_FSOPEN, Libc.string(arena, type), CLOEXEC))) {
            for (String option : options) {
                String[] pair = option.split("=", 2);
                long value = pair.length == 2 ? Libc.string(arena, pair[1]) : 0;
                int kind = pair.length == 2 ? SET_STRING : SET_FLAG;
                Libc.call(action, "syscall", SYS_FSCONFIG, setup.number(), kind, Libc.string(arena, pair[0]), value);
            }
            Libc.call(action, "syscall", SYS_FSCONFIG, setup.number(), CREATE);
            return new MountTree(new Descriptor(Libc.call(action, "syscall", SYS_FSMOUNT, setup.number(), CLOEXEC)));
        }
    }

    /** Adds restrictions to every mount of the tree. */
    MountTree restrict(int restrictions) throws SystemCallException {
        return change(restrictions, 0);
    }

    /** Keeps out what the host mounts beneath the source from now on. */
    MountTree makePrivate() throws SystemCallException {
        return change(0, Mounts.MS_PRIVATE);
    }

    void attachAt(Descriptor place) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            long empty = Libc.string(arena, "");
            Libc.call(
                    "attach a mount",
                    "syscall",
                    SYS_MOVE_MOUNT,
                    top.number(),
                    empty,
                    place.number(),
                    empty,
                    BOTH_PATHS_EMPTY);
        }
    }

    @Override
    public void close() {
        top.close();
    }

    private MountTree change(long restrictions, long propagation) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            var attributes = arena.allocateFrom(JAVA_LONG, restrictions, 0, propagation, 0);
            Libc.call(
                    "restrict a mount",
                    "syscall",
                    SYS_MOUNT_SETATTR,
                    top.number(),
                    Libc.string(arena, ""),
                    AT_EMPTY_PATH | AT_RECURSIVE,
                    attributes.address(),
                    attributes.byteSize());
        }
        return this;
    }
}
