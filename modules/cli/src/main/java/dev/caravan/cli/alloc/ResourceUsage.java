package dev.caravan.cli.alloc;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.model.Id;
import dev.caravan.model.codec.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an allocation's tasks use now, as far as the commands show it. */
public record ResourceUsage(Sample resourceUsage, Map<String, OfTask> tasks) {
    public record OfTask(Sample resourceUsage) {}

    public record Sample(
            Memory memoryStats, @Json("CpuStats") Cpu cpuStats) {}

    /** In bytes. Only those that {@code measured} names mean anything. */
    public record Memory(
            @Json("RSS") long rss, long cache, long swap, long usage, long maxUsage, List<String> measured) {
        /** With cgroups v2 the resident size is not measured. */
        public long used() {
            return rss > 0 ? rss : usage;
        }
    }

    public record Cpu(
            double percent,
            double systemMode,
            double userMode,
            double totalTicks,
            long throttledPeriods,
            long throttledTime,
            List<String> measured) {}

    /** Empty if the node cannot be asked. */
    public static Optional<ResourceUsage> of(ApiClient api, Id allocation) {
        try {
            return api.at("/v1/client/allocation/{}/stats", allocation).find(ResourceUsage.class);
        } catch (ApiException _) {
            return Optional.empty();
        }
    }
}
