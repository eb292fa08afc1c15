package dev.caravan.node.stats;

import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.UnixNanos;
import java.time.Instant;
import java.util.List;

/**
 * What the machine uses, in the API's shape.
 *
 * @param uptime in seconds
 */
public record HostStats(
        Memory memory,
        @Json("CPU") List<Core> cpu,
        List<Disk> diskStats,
        Disk allocDirStats,
        List<String> deviceStats,
        long uptime,
        @UnixNanos Instant timestamp,
        @Json("CPUTicksConsumed") double cpuTicksConsumed) {

    /** In bytes. */
    public record Memory(long total, long available, long used, long free) {}

    /** In percent, but for {@code totalTicks} in MHz. */
    public record Core(
            @Json("CPU") String cpu, double user, double system, double idle, double totalPercent, double totalTicks) {}

    /** In bytes. */
    public record Disk(
            String device,
            String mountpoint,
            long size,
            long used,
            long available,
            double usedPercent,
            double inodesUsedPercent) {}
}
