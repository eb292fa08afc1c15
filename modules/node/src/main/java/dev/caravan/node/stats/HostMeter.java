package dev.caravan.node.stats;

import dev.caravan.linux.KernelFiles;
import dev.caravan.linux.Mounts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/** Measures the machine through /proc. */
public final class HostMeter {
    private static final Path MEMINFO = Path.of("/proc/meminfo");
    private static final int USER = 0;
    private static final int SYSTEM = 2;
    private static final int IDLE = 3;
    private static final int IO_WAIT = 4;
    /** The columns after these count time that is in them already. */
    private static final int COLUMNS = 8;

    private final Path allocFolder;
    private final Sampler<Map<String, long[]>> cores = new Sampler<>(HostMeter::coreTicks);

    public HostMeter(Path allocFolder) {
        this.allocFolder = allocFolder;
    }

    public static long memoryBytes(String label) {
        return KernelFiles.field(MEMINFO, label + ":").map(Long::parseLong).orElse(0L) * 1024;
    }

    public HostStats measure(double mhzPerCore) throws IOException, InterruptedException {
        Sampler.Span<Map<String, long[]>> span = cores.sample();
        var perCore = new ArrayList<HostStats.Core>();
        span.after()
                .forEach((name, after) ->
                        perCore.add(core(name, span.before().getOrDefault(name, after), after, mhzPerCore)));
        long total = memoryBytes("MemTotal");
        long available = memoryBytes("MemAvailable");
        double uptime = KernelFiles.field(Path.of("/proc/uptime"), "")
                .map(Double::parseDouble)
                .orElse(0.0);
        return new HostStats(
                new HostStats.Memory(total, available, total - available, memoryBytes("MemFree")),
                perCore,
                disks(),
                disk("", "", allocFolder),
                List.of(),
                (long) uptime,
                Instant.now(),
                perCore.stream().mapToDouble(HostStats.Core::totalTicks).sum());
    }

    private static HostStats.Core core(String name, long[] before, long[] after, double mhzPerCore) {
        double total =
                (double) (Arrays.stream(after).sum() - Arrays.stream(before).sum());
        if (total <= 0) return new HostStats.Core(name, 0, 0, 100, 0, 0);
        IntToDoubleFunction percent = column -> 100.0 * (after[column] - before[column]) / total;
        double busy = Math.max(0, 100 - percent.applyAsDouble(IDLE) - percent.applyAsDouble(IO_WAIT));
        return new HostStats.Core(
                name,
                percent.applyAsDouble(USER),
                percent.applyAsDouble(SYSTEM),
                percent.applyAsDouble(IDLE),
                busy,
                busy / 100 * mhzPerCore);
    }

    private static Map<String, long[]> coreTicks() {
        var ticks = new LinkedHashMap<String, long[]>();
        for (String line : KernelFiles.lines(Path.of("/proc/stat"))) {
            if (!line.startsWith("cpu") || line.startsWith("cpu ")) continue;
            List<String> words = KernelFiles.words(line);
            ticks.put(
                    words.getFirst(),
                    words.stream()
                            .skip(1)
                            .limit(COLUMNS)
                            .mapToLong(Long::parseLong)
                            .toArray());
        }
        return ticks;
    }

    public static List<HostStats.Disk> disks() {
        var disks = new ArrayList<HostStats.Disk>();
        for (String line : KernelFiles.lines(Path.of("/proc/self/mounts"))) {
            if (!line.startsWith("/dev/")) continue;
            List<String> words = KernelFiles.words(line);
            String mountpoint = words.get(1).replace("\\040", " ");
            try {
                disks.add(disk(words.getFirst(), mountpoint, Path.of(mountpoint)));
            } catch (IOException _) {
                // Not ours to see.
            }
        }
        return disks;
    }

    private static HostStats.Disk disk(String device, String mountpoint, Path path) throws IOException {
        Mounts.Usage usage = Mounts.usage(path);
        return new HostStats.Disk(
                device,
                mountpoint,
                usage.sizeBytes(),
                usage.usedBytes(),
                usage.availableBytes(),
                usage.usedPercent(),
                usage.inodesUsedPercent());
    }
}
