package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** This process as a parent. */
public final class Children {
    private static final int PR_SET_CHILD_SUBREAPER = 36;
    private static final int P_ALL = 0;
    private static final int WNOHANG = 1;
    private static final int WEXITED = 4;
    private static final int WNOWAIT = 0x1000000;
    private static final int SIGINFO_BYTES = 128;

    /** How a child ended: by {@code signal}, or with {@code code} if that is 0. */
    public record Ended(int pid, int code, int signal) {}

    private Children() {}

    /** Leaves the terminal's session, and takes in the orphans among our descendants in place of process 1. */
    public static void becomeDetachedReaper() throws SystemCallException {
        Libc.invoke("setsid");
        Libc.call("become a subreaper", "prctl", PR_SET_CHILD_SUBREAPER, 1);
    }

    /** Blocks until a child can be reaped. Returns false at once if there are no children. */
    public static boolean awaitExit() throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            long info = arena.allocate(SIGINFO_BYTES, Long.BYTES).address();
            Libc.call("wait for a child", "waitid", P_ALL, 0, info, WEXITED | WNOWAIT);
            return true;
        } catch (SystemCallException e) {
            if (e.errno() == SystemCallException.ECHILD) return false;
            throw e;
        }
    }

    /** Reaps one child that has ended, if there is one. */
    public static Optional<Ended> reap() {
        try (var arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_INT);
            int pid = (int) Libc.invoke("waitpid", -1, out.address(), WNOHANG);
            int status = out.get(JAVA_INT, 0);
            return pid <= 0 ? Optional.empty() : Optional.of(new Ended(pid, (status >> 8) & 0xff, status & 0x7f));
        }
    }

    /** Waits for one child, and tells whether it exited with 0. */
    static boolean awaitSuccess(int pid) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(JAVA_INT);
            Libc.call("wait for process " + pid, "waitpid", pid, status.address(), 0);
            return status.get(JAVA_INT, 0) == 0;
        }
    }

    /** The children of this process, or nothing on a kernel that does not list them. */
    public static Optional<List<Integer>> list() {
        if (!Files.exists(Path.of("/proc/thread-self/children"))) return Optional.empty();
        var children = new ArrayList<Integer>();
        for (String thread : requireNonNullElse(new File("/proc/self/task").list(), new String[0])) {
            children.addAll(ofThread(Integer.parseInt(thread)));
        }
        return Optional.of(children);
    }

    static List<Integer> ofThread(int threadId) {
        return KernelFiles.pids(Path.of("/proc/self/task/" + threadId + "/children"));
    }
}
