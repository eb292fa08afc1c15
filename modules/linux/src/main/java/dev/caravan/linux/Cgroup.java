package dev.caravan.linux;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** One task's cgroup: a folder in version 2, and one for each controller in version 1, with memory's first. */
public record Cgroup(List<Path> folders) {
    private static final Duration REMOVAL_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration REMOVAL_PAUSE = Duration.ofMillis(5);

    public Cgroup {
        folders = List.copyOf(folders);
    }

    public boolean exists() {
        return Files.isDirectory(folders.getFirst());
    }

    public List<Integer> pids() {
        return KernelFiles.pids(folders.getFirst().resolve("cgroup.procs"));
    }

    /** Whether the kernel has killed a process here for exceeding the memory limit. */
    public boolean sawOutOfMemoryKill() {
        return Stream.of("memory.events", "memory.oom_control")
                .flatMap(file -> KernelFiles.field(folders.getFirst().resolve(file), "oom_kill ").stream())
                .anyMatch(count -> !count.equals("0"));
    }

    /** Kills what is left in the cgroup, but for the process {@code spared}, and removes it. */
    public void destroy(int spared) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + REMOVAL_TIMEOUT.toNanos();
        for (Path folder : folders) {
            while (true) {
                try {
                    remove(folder, spared);
                    break;
                } catch (IOException e) {
                    if (System.nanoTime() - deadline > 0) throw e;
                    Thread.sleep(REMOVAL_PAUSE);
                }
            }
        }
    }

    private static void remove(Path folder, int spared) throws IOException {
        try {
            Files.deleteIfExists(folder);
        } catch (FileSystemException busy) {
            for (int pid : KernelFiles.pids(folder.resolve("cgroup.procs"))) {
                if (pid != spared) Signal.SIGKILL.sendTo(pid);
            }
            try (DirectoryStream<Path> nested = Files.newDirectoryStream(folder, Files::isDirectory)) {
                for (Path child : nested) remove(child, spared);
            }
            throw busy;
        }
    }
}
