package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Marks a process and all that descend from it, with no need of root or cgroups.
 *
 * <p>The mark is the soft limit on file locks. The kernel has ignored that limit since 2.4, yet passes it on through
 * fork, exec, setsid and a change of user, so a daemon that detaches itself still carries it.
 */
public record Lineage(long mark) {
    private static final int RLIMIT_LOCKS = 10;
    private static final long LOWEST_MARK = 1L << 61;

    /** A lineage that no process on this machine has yet. */
    public static Lineage fresh() {
        return new Lineage(ThreadLocalRandom.current().nextLong(LOWEST_MARK, 2 * LOWEST_MARK));
    }

    /** Nothing if the process is gone, unmarked, or not ours to look at. */
    public static Optional<Lineage> of(int pid) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(JAVA_LONG, 2);
            boolean seen = (int) Libc.invoke("prlimit", pid, RLIMIT_LOCKS, 0, limits.address()) == 0;
            long soft = seen ? limits.get(JAVA_LONG, 0) : fromProc(pid);
            return soft >= LOWEST_MARK ? Optional.of(new Lineage(soft)) : Optional.empty();
        }
    }

    /** Every live process of this lineage. It looks at each process of the machine. */
    public List<ProcessInfo> members() {
        var members = new ArrayList<ProcessInfo>();
        for (String name : requireNonNullElse(new File("/proc").list(), new String[0])) {
            if (!Character.isDigit(name.charAt(0))) continue;
            int pid = Integer.parseInt(name);
            if (of(pid).filter(found -> found.mark == mark).isPresent())
                ProcessInfo.of(pid).ifPresent(members::add);
        }
        return members;
    }

    /** Kills every member, and those that they fork meanwhile. */
    public void kill() {
        var killed = new HashSet<Integer>();
        int before;
        do {
            before = killed.size();
            for (ProcessInfo member : members()) {
                if (Signal.SIGKILL.sendTo(member.pid())) killed.add(member.pid());
            }
        } while (killed.size() > before);
    }

    /** Marks this process, and so the children that it starts from now on. A lower hard limit leaves it unmarked. */
    void markSelf() {
        setOwnSoftLimit(mark);
    }

    static void unmarkSelf() {
        setOwnSoftLimit(-1);
    }

    private static void setOwnSoftLimit(long soft) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(JAVA_LONG, 2);
            Libc.invoke("getrlimit", RLIMIT_LOCKS, limits.address());
            limits.set(JAVA_LONG, 0, soft);
            Libc.invoke("setrlimit", RLIMIT_LOCKS, limits.address());
        }
    }

    /** Root without CAP_SYS_RESOURCE, as in a container, may not ask for another user's limits but may read them. */
    private static long fromProc(int pid) {
        return KernelFiles.field(ProcessInfo.file(pid, "limits"), "Max file locks")
                .filter(soft -> soft.length() == 19 && soft.charAt(0) < '5')
                .map(Long::parseLong)
                .orElse(0L);
    }
}
