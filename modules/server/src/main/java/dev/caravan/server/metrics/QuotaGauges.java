package dev.caravan.server.metrics;

import dev.caravan.model.metrics.Gauges;
import dev.caravan.model.quota.Amounts;
import dev.caravan.model.quota.QuotaLimit;
import dev.caravan.state.Quotas;
import dev.caravan.state.State;
import java.util.List;
import java.util.Map;

/** What each namespace uses of its quota. The sum over one {@code quota_name} is what that quota limits. */
public final class QuotaGauges {
    private static final String PREFIX = "nomad.quota.utilization.";

    private QuotaGauges() {}

    public static void read(State state, String region, Gauges gauges) {
        for (String quota : state.quotas().rows().keySet()) {
            for (String namespace : Quotas.namespacesUnder(state, quota)) {
                Map<String, String> labels = Map.of("quota_name", quota, "namespace", namespace, "region", region);
                Amounts used = Quotas.consumptionIn(state, List.of(namespace)).total();
                QuotaLimit.Storage stored = Quotas.storageIn(state, List.of(namespace));
                gauges.set(PREFIX + "cpu", labels, (double) used.cpu());
                gauges.set(PREFIX + "cores", labels, (double) used.cores());
                gauges.set(PREFIX + "memory_mb", labels, (double) used.memoryMb());
                gauges.set(PREFIX + "storage.variables_mb", labels, (double) stored.variablesMb());
                gauges.set(PREFIX + "storage.host_volumes_mb", labels, (double) stored.hostVolumesMb());
            }
        }
    }
}
