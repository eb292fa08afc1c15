package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Starts processes with {@code posix_spawn}, each in a session of its own. One spawn runs at a time.
 *
 * <p>No helper program comes between us and the task, so its environment reaches nothing else. Instead a throwaway
 * thread joins the v1 cgroups and becomes the user, both of which Linux keeps for each thread, and the child inherits
 * them. What belongs to a whole process, such as a v2 cgroup, is set while the child waits at a gate before its exec.
 */
public final class Spawner {
    private static final int SETSIGDEF = 0x04;
    private static final int SETSIGMASK = 0x08;
    private static final int SETSID = 0x80;
    private static final int OPAQUE_BYTES = 512;
    private static final int FIRST_FREE_DESCRIPTOR = 3;
    private static final String CLOSE_FROM = "posix_spawn_file_actions_addclosefrom_np";
    private static final long GATE_POLL_NANOS = 50_000;

    private final Path gate;
    private final boolean canCloseFrom = Libc.has(CLOSE_FROM);
    private volatile int launcherThreadId;

    /** {@code gate} is where to keep a FIFO, in a private folder. */
    public Spawner(Path gate) throws SystemCallException {
        this.gate = gate;
        Descriptor.fifo(gate).close();
    }

    /** Returns the new process's ID once it runs the program. */
    public synchronized int spawn(Launch launch, Lineage lineage, Descriptor stdout, Descriptor stderr)
            throws IOException {
        List<Path> unified =
                launch.cgroups().stream().filter(cgroup -> !isV1(cgroup)).toList();
        boolean gated = !unified.isEmpty() || launch.oomScoreAdjustment() != 0;
        launcherThreadId = 0;
        lineage.markSelf();
        try (Descriptor gateReference = Descriptor.reference(gate)) {
            var spawn = new FutureTask<>(() -> {
                launcherThreadId = (int) Libc.invoke("syscall", Architecture.SYS_GETTID);
                takeOnSurroundings(launch);
                return posixSpawn(launch, stdout, stderr, gated ? gateReference.path() : null);
            });
            Thread.ofPlatform().name("launcher").daemon().start(spawn);
            return gated ? admit(spawn, unified, launch.oomScoreAdjustment()) : result(spawn);
        } finally {
            Lineage.unmarkSelf();
        }
    }

    private static boolean isV1(Path cgroup) {
        return Files.exists(cgroup.resolve("tasks"));
    }

    private static void takeOnSurroundings(Launch launch) throws IOException {
        for (Path cgroup : launch.cgroups()) {
            if (isV1(cgroup)) KernelFiles.write(cgroup.resolve("tasks"), 0);
        }
        Account account = launch.account();
        if (account != null) account.assumeOnThisThread();
    }

    /** Finds the child, which is stuck opening the gate, sets it up, and lets it through. */
    private int admit(Future<Integer> spawn, List<Path> cgroups, int oomScoreAdjustment) throws IOException {
        int pid = awaitChild(spawn);
        try {
            if (pid == 0) return result(spawn);
            for (Path cgroup : cgroups) KernelFiles.write(cgroup.resolve("cgroup.procs"), pid);
            if (oomScoreAdjustment != 0) KernelFiles.write(ProcessInfo.file(pid, "oom_score_adj"), oomScoreAdjustment);
        } catch (IOException e) {
            Signal.SIGKILL.sendTo(pid);
            throw e;
        }
        try (Descriptor _ = Descriptor.fifo(gate)) {
            return result(spawn);
        }
    }

    /** The launcher's child, or 0 if the spawn failed before the gate. */
    private int awaitChild(Future<Integer> spawn) {
        while (!spawn.isDone()) {
            List<Integer> children = Children.ofThread(launcherThreadId);
            if (!children.isEmpty()) return children.getFirst();
            LockSupport.parkNanos(GATE_POLL_NANOS);
        }
        return 0;
    }

    private static int result(Future<Integer> spawn) throws IOException {
        try {
            return spawn.get();
        } catch (ExecutionException e) {
            throw new IOException(requireNonNullElse(e.getCause(), e).getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while starting a process", e);
        }
    }

    private int posixSpawn(Launch launch, Descriptor stdout, Descriptor stderr, @Nullable Path gatePath)
            throws IOException {
        var variables = new ArrayList<String>();
        launch.environment().forEach((name, value) -> variables.add(name + "=" + value));
        try (var arena = Arena.ofConfined()) {
            long argv = vector(arena, launch.arguments());
            long envp = vector(arena, variables);
            long program = Libc.string(arena, launch.program());
            MemorySegment pid = arena.allocate(JAVA_INT);
            long actions = arena.allocate(OPAQUE_BYTES, Long.BYTES).address();
            Libc.invoke("posix_spawn_file_actions_init", actions);
            try {
                Libc.invoke("posix_spawn_file_actions_adddup2", actions, stdout.number(), 1);
                Libc.invoke("posix_spawn_file_actions_adddup2", actions, stderr.number(), 2);
                if (gatePath != null) openAsInput(arena, actions, gatePath);
                openAsInput(arena, actions, Path.of("/dev/null"));
                Libc.invoke(
                        "posix_spawn_file_actions_addchdir_np", actions, Libc.string(arena, launch.workingFolder()));
                closeTheRest(actions);
                String action = "run " + launch.program() + " in " + launch.workingFolder();
                Libc.callReturningErrno(
                        action, "posix_spawn", pid.address(), program, actions, attributes(arena), argv, envp);
                return pid.get(JAVA_INT, 0);
            } finally {
                Libc.invoke("posix_spawn_file_actions_destroy", actions);
            }
        }
    }

    private static void openAsInput(Arena arena, long actions, Path file) {
        Libc.invoke("posix_spawn_file_actions_addopen", actions, 0, Libc.string(arena, file), Descriptor.O_RDONLY);
    }

    /** The JVM opens files without close-on-exec. Before glibc 2.34 they must be closed one by one. */
    private void closeTheRest(long actions) {
        if (canCloseFrom) {
            Libc.invoke(CLOSE_FROM, actions, FIRST_FREE_DESCRIPTOR);
            return;
        }
        for (String name : requireNonNullElse(new File("/proc/self/fd").list(), new String[0])) {
            int number = Integer.parseInt(name);
            if (number >= FIRST_FREE_DESCRIPTOR) Libc.invoke("posix_spawn_file_actions_addclose", actions, number);
        }
    }

    /** A new session, with no signal blocked or ignored. */
    private static long attributes(Arena arena) {
        long attributes = arena.allocate(OPAQUE_BYTES, Long.BYTES).address();
        MemorySegment signals = arena.allocate(OPAQUE_BYTES, Long.BYTES);
        Libc.invoke("posix_spawnattr_init", attributes);
        Libc.invoke("posix_spawnattr_setsigmask", attributes, signals.address());
        // sigfillset would leave out the C library's own two signals, which the child would then ignore.
        signals.fill((byte) -1);
        Libc.invoke("posix_spawnattr_setsigdefault", attributes, signals.address());
        Libc.invoke("posix_spawnattr_setflags", attributes, SETSID | SETSIGMASK | SETSIGDEF);
        return attributes;
    }

    /** A null-terminated array of C strings, copied in two moves since the supervisor only interprets bytecode. */
    private static long vector(Arena arena, List<String> strings) throws IOException {
        var bytes = new ByteArrayOutputStream();
        long[] pointers = new long[strings.size() + 1];
        for (int i = 0; i < strings.size(); i++) {
            if (strings.get(i).indexOf(0) >= 0) throw new IOException("an argument or variable holds a NUL character");
            pointers[i] = bytes.size();
            bytes.writeBytes(strings.get(i).getBytes(UTF_8));
            bytes.write(0);
        }
        long base = arena.allocateFrom(JAVA_BYTE, bytes.toByteArray()).address();
        for (int i = 0; i < strings.size(); i++) pointers[i] += base;
        return arena.allocateFrom(JAVA_LONG, pointers).address();
    }
}
