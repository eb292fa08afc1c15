package dev.caravan.state;

import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.quota.QuotaLimit;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.quota.QuotaUsage;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.volume.DynamicVolume;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is used of a quota. No usage is stored: it follows from the allocations, variables and volumes. */
public final class Quotas {
    private static final long MIB = 1 << 20;

    private Quotas() {}

    /** The name of a namespace's quota, or nothing. */
    public static String nameFor(State state, String namespace) {
        return state.namespaces().find(namespace).map(Namespace::quota).orElse("");
    }

    public static Optional<QuotaLimit> limitOf(State state, String quota, String region) {
        return state.quotas().find(quota).flatMap(spec -> spec.limitIn(region));
    }

    /** Whether it matters to the job's quota in which node pool the job is. */
    public static boolean limitsPools(State state, Job job) {
        return limitOf(state, nameFor(state, job.namespace()), job.region())
                .filter(limit -> !limit.resources().nodePools().isEmpty())
                .isPresent();
    }

    public static List<String> namespacesUnder(State state, String quota) {
        return state.namespaces()
                .all()
                .filter(each -> each.quota().equals(quota))
                .map(Namespace::name)
                .toList();
    }

    public static Consumption consumptionOf(State state, String quota) {
        return consumptionIn(state, namespacesUnder(state, quota));
    }

    public static Consumption consumptionIn(State state, List<String> namespaces) {
        Consumption sum = Consumption.NONE;
        for (String namespace : namespaces) {
            // By the index, since the allocations of a purged job run until the scheduler has stopped them.
            for (var job : state.indexes()
                    .byJob()
                    .tailMap(new JobKey(namespace, ""), true)
                    .entrySet()) {
                if (!job.getKey().namespace().equals(namespace)) break;
                if (job.getValue().liveAllocations() == 0) continue;
                for (Allocation allocation : state.allocationsOf(job.getKey())) sum = sum.plus(allocation, 1);
            }
        }
        return sum;
    }

    public static QuotaLimit.Storage storageIn(State state, List<String> namespaces) {
        return new QuotaLimit.Storage(
                Math.ceilDiv(variableBytes(state, namespaces), MIB), Math.ceilDiv(volumeBytes(state, namespaces), MIB));
    }

    /** The latest change that could have altered any usage. */
    public static long usageIndex(State state) {
        return Stream.of(state.quotas(), state.namespaces(), state.allocations(), state.variables(), state.volumes())
                .mapToLong(Table::index)
                .max()
                .orElseThrow();
    }

    public static QuotaUsage usageOf(State state, QuotaSpec quota, String region) {
        Map<String, QuotaLimit> used = quota.limitIn(region)
                .map(limit -> Map.of(limit.hash().toBase64(), usedOf(state, quota.name(), limit)))
                .orElse(Map.of());
        return new QuotaUsage(quota.name(), used, quota.createIndex(), usageIndex(state));
    }

    private static QuotaLimit usedOf(State state, String quota, QuotaLimit limit) {
        List<String> namespaces = namespacesUnder(state, quota);
        Consumption consumption = consumptionIn(state, namespaces);
        QuotaLimit.Storage storage = storageIn(state, namespaces);
        List<QuotaLimit.PoolLimit> pools = limit.resources().nodePools().stream()
                .map(pool -> new QuotaLimit.PoolLimit(
                        pool.nodePool(), consumption.inPool(pool.nodePool()), unused(pool.devices()), null))
                .toList();
        var used = new QuotaLimit.RegionLimit(
                consumption.total(), unused(limit.resources().devices()), storage, pools);
        return new QuotaLimit(limit.region(), used, storage.variablesMb(), limit.hash());
    }

    /** No node offers a device yet. */
    private static List<QuotaLimit.Device> unused(List<QuotaLimit.Device> devices) {
        return devices.stream()
                .map(device -> new QuotaLimit.Device(device.name(), 0))
                .toList();
    }

    /** @throws Refusal if the write would take the namespace's variables past their limit */
    public static void requireRoom(State state, String region, VariableKey key, StoredVariable.Ciphertext items) {
        String quota = nameFor(state, key.namespace());
        long limit = limitOf(state, quota, region)
                .map(found -> found.storage().variablesMb())
                .orElse(0L);
        if (limit == 0) return;
        long growth = bytesOf(items)
                - state.variables().find(key).map(old -> bytesOf(old.items())).orElse(0L);
        if (growth > 0)
            requireWithin(quota, "variables", variableBytes(state, namespacesUnder(state, quota)) + growth, limit);
    }

    /** @throws Refusal if the volume would take its namespace's volumes past their limit */
    public static void requireRoom(State state, String region, DynamicVolume volume) {
        String quota = nameFor(state, volume.namespace());
        long limit = limitOf(state, quota, region)
                .map(found -> found.storage().hostVolumesMb())
                .orElse(0L);
        if (limit == 0) return;
        DynamicVolume old = state.volumes().get(volume.key());
        long growth = bytesOf(volume) - (old == null ? 0 : bytesOf(old));
        if (old == null || growth > 0)
            requireWithin(quota, "host volumes", volumeBytes(state, namespacesUnder(state, quota)) + growth, limit);
    }

    private static void requireWithin(String quota, String what, long bytes, long limitMb) {
        long neededMb = Math.ceilDiv(bytes, MIB);
        if (neededMb <= limitMb) return;
        throw Refusal.invalid(
                limitMb < 0
                        ? "quota \"%s\" allows no %s".formatted(quota, what)
                        : "quota \"%s\" exceeded: %s exhausted (%d MiB needed > %d MiB limit)"
                                .formatted(quota, what, neededMb, limitMb));
    }

    private static long variableBytes(State state, List<String> namespaces) {
        return namespaces.stream()
                .flatMap(namespace -> state.variablesUnder(namespace, ""))
                .mapToLong(
                        variable -> bytesOf(state.variables().at(variable.key()).items()))
                .sum();
    }

    private static long volumeBytes(State state, List<String> namespaces) {
        return state.volumes()
                .all()
                .filter(volume -> namespaces.contains(volume.namespace()))
                .mapToLong(Quotas::bytesOf)
                .sum();
    }

    private static long bytesOf(StoredVariable.@Nullable Ciphertext items) {
        return items == null ? 0 : items.data().size();
    }

    /** A plugin need not say how large it made a volume. The cap of a pebibyte keeps a sum from overflowing. */
    private static long bytesOf(DynamicVolume volume) {
        return Math.clamp(Math.max(volume.capacityBytes(), volume.requestedCapacityMinBytes()), 0, 1L << 50);
    }
}
