package dev.caravan.drivers.docker;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.linux.CgroupLimits;
import dev.caravan.model.codec.Fields;
import java.util.stream.Collectors;

/** The options that refine a task's {@code resources}. Zero means that one is not set. */
record Limits(long hardMemoryMb, boolean hardCpu, int cpuPeriodMicros, String cpus, long pids, int oomScoreAdjustment) {
    private static final long MB = 1024 * 1024;
    private static final int MAX_PERIOD_MICROS = 1_000_000;
    private static final int MIN_QUOTA_MICROS = 1000;

    static Limits read(Options options) {
        var limits = new Limits(
                options.number("memory_hard_limit", 0),
                options.flag("cpu_hard_limit", false),
                options.number("cpu_cfs_period", 0),
                options.text("cpuset_cpus"),
                options.size("pids_limit"),
                options.number("oom_score_adj", 0));
        if (limits.cpuPeriodMicros < 0 || limits.cpuPeriodMicros > MAX_PERIOD_MICROS) {
            options.reject("cpu_cfs_period", "must be between 0 and " + MAX_PERIOD_MICROS);
        }
        if (limits.oomScoreAdjustment < 0) options.reject("oom_score_adj", "must not be negative");
        return limits;
    }

    /** Fields of {@code HostConfig}. */
    Fields apply(TaskLaunch task, DockerSettings settings) throws DriverException {
        if (settings.pidsLimit() > 0 && pids > settings.pidsLimit()) {
            throw DriverException.permanent("pids_limit cannot be above this node's " + settings.pidsLimit());
        }
        CgroupLimits given = task.limits();
        long hard = Math.max(given.memoryBytes(), hardMemoryMb * MB);
        boolean raisedByOption = hardMemoryMb > 0 && given.reservedMemoryBytes() == 0;
        String cores = given.cores().stream().map(String::valueOf).collect(Collectors.joining(","));
        var host = new Fields()
                .put("Memory", hard)
                .put("MemorySwap", hard)
                .force("MemorySwappiness", 0)
                .put("MemoryReservation", raisedByOption ? given.memoryBytes() : given.reservedMemoryBytes())
                .put("CpuShares", given.boundedShares())
                .put("CpusetCpus", cpus.isEmpty() ? cores : cpus)
                .put("PidsLimit", pids > 0 ? pids : settings.pidsLimit())
                .put("OomScoreAdj", Math.max(oomScoreAdjustment, settings.oomScoreAdjustment()));
        if (!hardCpu) return host;
        int period = cpuPeriodMicros == 0 ? MAX_PERIOD_MICROS / 10 : cpuPeriodMicros;
        return host.put("CpuPeriod", period)
                .put("CpuQuota", Math.max(MIN_QUOTA_MICROS, Math.round(task.cpuInCores() * period)));
    }
}
