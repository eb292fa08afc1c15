package dev.caravan.linux;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What /proc says of a live process.
 *
 * @param startTicks when it started after boot, which tells it from a later process with its ID
 * @param userTicks includes the children that it has reaped, as does {@code systemTicks}
 */
public record ProcessInfo(int pid, long startTicks, long userTicks, long systemTicks) {
    /** The kernel reports CPU time to user space in hundredths of a second. */
    public static final int TICKS_PER_SECOND = 100;

    /** Nothing if the process is gone or a zombie. */
    public static Optional<ProcessInfo> of(int pid) {
        return KernelFiles.read(file(pid, "stat")).flatMap(stat -> {
            // The command's name, in parentheses, may hold anything. Field 3 follows it.
            List<String> fields = KernelFiles.words(stat.substring(stat.lastIndexOf(')') + 1));
            if (fields.size() < 20 || isDead(fields)) return Optional.empty();
            return Optional.of(new ProcessInfo(
                    pid,
                    Long.parseLong(fields.get(19)),
                    Long.parseLong(fields.get(11)) + Long.parseLong(fields.get(13)),
                    Long.parseLong(fields.get(12)) + Long.parseLong(fields.get(14))));
        });
    }

    /** Differs on every boot, so that no process is mistaken for one from before it. */
    public static String bootId() {
        return KernelFiles.read(Path.of("/proc/sys/kernel/random/boot_id")).orElse("");
    }

    public long residentBytes() {
        return statusBytes("VmRSS:");
    }

    public long swapBytes() {
        return statusBytes("VmSwap:");
    }

    /** A process whose first thread has ended shows as a zombie while its other threads run on. */
    private static boolean isDead(List<String> fields) {
        return "ZX".contains(fields.getFirst()) && Integer.parseInt(fields.get(17)) <= 1;
    }

    private long statusBytes(String label) {
        return KernelFiles.field(file(pid, "status"), label)
                        .map(Long::parseLong)
                        .orElse(0L)
                * 1024;
    }

    static Path file(int pid, String name) {
        return Path.of("/proc/" + pid + "/" + name);
    }
}
