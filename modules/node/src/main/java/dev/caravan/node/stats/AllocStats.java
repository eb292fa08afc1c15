package dev.caravan.node.stats;

import static java.util.Objects.requireNonNull;

import dev.caravan.drivers.TaskUsage;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.UnixNanos;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What an allocation's running tasks use, in the API's shape. */
public record AllocStats(
        Usage resourceUsage,
        Map<String, TaskStats> tasks,
        @UnixNanos Instant timestamp) {
    public record TaskStats(Usage resourceUsage, @UnixNanos Instant timestamp) {}

    public record Usage(
            Memory memoryStats, @Json("CpuStats") Cpu cpuStats, List<String> deviceStats) {}

    /** In bytes. Only those that {@code measured} names mean anything. */
    public record Memory(
            @Json("RSS") long rss,
            long cache,
            long swap,
            long mappedFile,
            long usage,
            long maxUsage,
            long kernelUsage,
            long kernelMaxUsage,
            List<String> measured) {}

    /** In percent of one core, but for {@code totalTicks} in MHz. */
    public record Cpu(
            double systemMode,
            double userMode,
            double totalTicks,
            long throttledPeriods,
            long throttledTime,
            double percent,
            List<String> measured) {}

    /** The usage of the task {@code only}, or of all if that is empty. */
    public static AllocStats of(Sampler.Span<Map<String, TaskUsage>> span, String only, double mhzPerCore) {
        Instant now = Instant.now();
        var tasks = new TreeMap<String, TaskStats>();
        for (String name : span.after().keySet()) {
            if (only.isEmpty() || only.equals(name))
                tasks.put(name, new TaskStats(usage(span, Set.of(name), mhzPerCore), now));
        }
        return new AllocStats(usage(span, tasks.keySet(), mhzPerCore), tasks, now);
    }

    private static Usage usage(Sampler.Span<Map<String, TaskUsage>> span, Set<String> tasks, double mhzPerCore) {
        long resident = 0;
        long swap = 0;
        double user = 0;
        double system = 0;
        for (String name : tasks) {
            TaskUsage after = requireNonNull(span.after().get(name));
            TaskUsage before = span.before().getOrDefault(name, after);
            resident += after.residentBytes();
            swap += after.swapBytes();
            user += percent(after.userTime().minus(before.userTime()), span.length());
            system += percent(after.systemTime().minus(before.systemTime()), span.length());
        }
        return new Usage(
                new Memory(resident, 0, swap, 0, 0, 0, 0, 0, List.of("RSS", "Swap")),
                new Cpu(
                        system,
                        user,
                        (user + system) / 100 * mhzPerCore,
                        0,
                        0,
                        user + system,
                        List.of("System Mode", "User Mode", "Percent")),
                List.of());
    }

    private static double percent(Duration used, Duration of) {
        return Math.max(0, 100.0 * used.toNanos() / of.toNanos());
    }
}
