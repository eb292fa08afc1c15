package dev.caravan.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/**
 * Starts processes, each in a session of its own. One spawn runs at a time, and nothing may reap children meanwhile.
 *
 * <p>No helper program comes between us and the task, so its environment reaches nothing else. Instead a throwaway
 * thread joins the v1 cgroups and the namespaces, gives up capabilities and becomes the user, all of which Linux keeps
 * for each thread, and the child inherits them. What needs the process to exist, such as a v2 cgroup or its /proc, is
 * done while the child waits at a gate before its exec.
 */
public final class Spawner {
    private static final long GATE_POLL_NANOS = 50_000;

    private final Path gate;
    private volatile int launcherThreadId;

    /** {@code gate} is where to keep a FIFO, in a private folder. */
    public Spawner(Path gate) throws SystemCallException {
        this.gate = gate;
        Descriptor.fifo(gate).close();
        // The launcher may be in a task's root, from which it must load nothing.
        var _ = SystemCallException.class.getName();
    }

    /** Returns the new process's ID once it runs the program. */
    public synchronized int spawn(Launch launch, Lineage lineage, Stdio stdio) throws IOException {
        List<Path> unified =
                launch.cgroups().stream().filter(cgroup -> !isV1(cgroup)).toList();
        boolean gated = !unified.isEmpty()
                || launch.oomScoreAdjustment() != 0
                || launch.isolation().newRoot() != null;
        launcherThreadId = 0;
        lineage.markSelf();
        try (var opened = new Descriptors()) {
            Descriptor gateReference = opened.add(Descriptor.reference(gate));
            var namespaces = new ArrayList<Descriptor>();
            for (Path file : launch.isolation().namespaces()) namespaces.add(opened.add(Descriptor.readOnly(file)));
            var call = new PosixSpawn();
            CompletableFuture<Integer> spawn = Namespaces.startSpareThread(() -> {
                launcherThreadId = (int) Libc.invoke("syscall", Architecture.SYS_GETTID);
                takeOnSurroundings(launch, namespaces);
                return call.run(launch, stdio, gated ? gateReference.path() : null);
            });
            return gated ? admit(spawn, launch, unified, stdio) : Namespaces.outcome(spawn);
        } finally {
            Lineage.unmarkSelf();
        }
    }

    private static boolean isV1(Path cgroup) {
        return Files.exists(cgroup.resolve("tasks"));
    }

    private static void takeOnSurroundings(Launch launch, List<Descriptor> namespaces) throws IOException {
        for (Path cgroup : launch.cgroups()) {
            if (isV1(cgroup)) KernelFiles.write(cgroup.resolve("tasks"), 0);
        }
        Namespaces.join(namespaces);
        Isolation.NewRoot root = launch.isolation().newRoot();
        if (root != null && root.ownPids()) Libc.call("make a PID namespace", "unshare", Namespaces.PID);
        Capabilities capabilities = launch.isolation().capabilities();
        if (capabilities != null) capabilities.boundThisThread();
        Account account = launch.account();
        if (account != null) account.assumeOnThisThread();
        if (capabilities != null) capabilities.assumeOnThisThread();
    }

    /** Finds the child, which is stuck opening the gate, sets it up, and lets it through. */
    private int admit(CompletableFuture<Integer> spawn, Launch launch, List<Path> cgroups, Stdio stdio)
            throws IOException {
        int pid = awaitChild(spawn);
        if (pid == 0) return Namespaces.outcome(spawn);
        try {
            for (Path cgroup : cgroups) KernelFiles.write(cgroup.resolve("cgroup.procs"), pid);
            if (launch.oomScoreAdjustment() != 0) {
                KernelFiles.write(ProcessInfo.file(pid, "oom_score_adj"), launch.oomScoreAdjustment());
            }
            Isolation.NewRoot root = launch.isolation().newRoot();
            if (root != null) RootSwitch.perform(pid, root.folder(), stdio);
        } catch (IOException e) {
            Signal.SIGKILL.sendTo(pid);
            throw e;
        }
        try (Descriptor _ = Descriptor.fifo(gate)) {
            return Namespaces.outcome(spawn);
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
}
