package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A user of this machine, with the groups that logging in would give. */
public record Account(String name, int uid, int gid, List<Integer> groups, String home) {
    private static final int PASSWD_BYTES = 48;
    private static final int PASSWD_UID_OFFSET = 16;
    private static final int PASSWD_GID_OFFSET = 20;
    private static final int PASSWD_HOME_OFFSET = 32;
    private static final int STRINGS_BYTES = 16 * 1024;
    private static final int MAX_GROUPS = 65_536;

    public Account {
        groups = List.copyOf(groups);
    }

    /** Looks up a name, or failing that a numeric ID, in every source that the machine's name service has. */
    public static Optional<Account> find(String user) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            Optional<Account> named = lookUp(arena, "getpwnam_r", Libc.string(arena, user));
            if (named.isPresent() || !user.matches("[0-9]{1,9}")) return named;
            return lookUp(arena, "getpwuid_r", Long.parseLong(user));
        }
    }

    /** The ID of the user that this process runs as. */
    public static int currentUid() {
        return Integer.parseUnsignedInt(ownStatus("Uid:"));
    }

    /** The ID of this process's primary group. */
    public static int currentGid() {
        return Integer.parseUnsignedInt(ownStatus("Gid:"));
    }

    private static String ownStatus(String field) {
        return KernelFiles.field(Path.of("/proc/self/status"), field).orElseThrow();
    }

    /** Makes the calling thread, and no other, this user for good. The C library's wrappers would change them all. */
    void assumeOnThisThread() throws SystemCallException {
        String action = "become user " + name;
        try (var arena = Arena.ofConfined()) {
            int[] ids = groups.stream().mapToInt(Integer::intValue).toArray();
            long list = arena.allocateFrom(JAVA_INT, ids).address();
            Libc.call(action, "syscall", Architecture.SYS_SETGROUPS, ids.length, list);
            Libc.call(action, "syscall", Architecture.SYS_SETRESGID, gid, gid, gid);
            Libc.call(action, "syscall", Architecture.SYS_SETRESUID, uid, uid, uid);
        }
    }

    private static Optional<Account> lookUp(Arena arena, String function, long key) throws SystemCallException {
        MemorySegment entry = arena.allocate(PASSWD_BYTES, Long.BYTES);
        MemorySegment found = arena.allocate(JAVA_LONG);
        long strings = arena.allocate(STRINGS_BYTES).address();
        Libc.callReturningErrno(
                "look up the user", function, key, entry.address(), strings, STRINGS_BYTES, found.address());
        if (found.get(JAVA_LONG, 0) == 0) return Optional.empty();

        long name = entry.get(JAVA_LONG, 0);
        int gid = entry.get(JAVA_INT, PASSWD_GID_OFFSET);
        MemorySegment ids = arena.allocate(JAVA_INT, MAX_GROUPS);
        MemorySegment capacity = arena.allocateFrom(JAVA_INT, MAX_GROUPS);
        int count = Libc.call("list the user's groups", "getgrouplist", name, gid, ids.address(), capacity.address());
        List<Integer> groups = IntStream.range(0, count)
                .mapToObj(i -> ids.getAtIndex(JAVA_INT, i))
                .toList();
        return Optional.of(new Account(
                Libc.stringAt(name),
                entry.get(JAVA_INT, PASSWD_UID_OFFSET),
                gid,
                groups,
                Libc.stringAt(entry.get(JAVA_LONG, PASSWD_HOME_OFFSET))));
    }
}
