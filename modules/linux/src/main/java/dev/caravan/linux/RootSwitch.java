package dev.caravan.linux;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives a sandbox its /proc and makes it the root, while its first process waits to run its program. */
final class RootSwitch {
    /** Through these, a task that is root could change the host's kernel. */
    private static final List<String> READ_ONLY =
            List.of("sys", "sysrq-trigger", "irq", "bus", "fs", "acpi", "scsi", "asound");

    private static final List<String> HIDDEN = List.of("kcore", "keys", "timer_list", "latency_stats", "sched_debug");

    private RootSwitch() {}

    /** The system's {@code mount}, if it has one. */
    static Optional<Path> mountProgram() {
        return Stream.of("/usr/bin", "/bin", "/run/current-system/sw/bin")
                .map(folder -> Path.of(folder, "mount"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Any complaint of {@code mount} goes to {@code stdio}. */
    static void perform(int pid, Path root, Stdio stdio) throws IOException {
        Path mount = mountProgram().orElseThrow(() -> new IOException("this machine has no mount program"));
        try (Descriptor pids = Descriptor.readOnly(ProcessInfo.file(pid, "ns/pid"));
                Descriptor mounts = Descriptor.readOnly(ProcessInfo.file(pid, "ns/mnt"))) {
            Namespaces.onSpareThread(() -> {
                Namespaces.join(List.of(pids, mounts));
                mountProc(mount, root.resolve("proc"), stdio);
                protect(root);
                pivot(root);
                return root;
            });
        }
    }

    /** A /proc shows the PID namespace of whoever mounts it, and only a new process can be in the task's. */
    private static void mountProc(Path mount, Path target, Stdio stdio) throws IOException {
        List<String> command =
                List.of("mount", "-n", "-t", "proc", "-o", "nosuid,nodev,noexec", "proc", target.toString());
        var launch = new Launch(mount, command, Map.of(), Path.of("/"), null, List.of(), 0, Isolation.NONE);
        int helper = new PosixSpawn().run(launch, new Stdio(null, stdio.err(), stdio.err(), false), null);
        if (!Children.awaitSuccess(helper)) throw new IOException("cannot mount the task's /proc");
    }

    private static void protect(Path root) throws IOException {
        for (String name : READ_ONLY) cover(root.resolve("proc/" + name), root.resolve("proc/" + name));
        for (String name : HIDDEN) cover(root.resolve("proc/" + name), Path.of("/dev/null"));
    }

    private static void cover(Path target, Path source) throws IOException {
        if (!Files.exists(target)) return;
        try (MountTree copy = MountTree.copyOf(source, false);
                Descriptor place = Descriptor.reference(target)) {
            copy.restrict(MountTree.READ_ONLY).attachAt(place);
        }
    }

    /** This moves every process of the namespace, the waiting one too, and leaves none a way to the host's files. */
    private static void pivot(Path root) throws IOException {
        try (var arena = Arena.ofConfined()) {
            long here = Libc.string(arena, ".");
            Libc.call("enter " + root, "chdir", Libc.string(arena, root));
            Libc.call("make " + root + " the root", "syscall", Architecture.SYS_PIVOT_ROOT, here, here);
            Libc.call("let go of the host's root", "umount2", here, Mounts.MNT_DETACH);
        }
    }
}
