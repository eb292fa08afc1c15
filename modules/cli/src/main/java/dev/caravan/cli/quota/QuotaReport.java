package dev.caravan.cli.quota;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.quota.Amounts;
import dev.caravan.model.quota.QuotaLimit;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.quota.QuotaUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A quota's usage, gathered from each region that it limits. */
public final class QuotaReport {
    /** @param used null if the region did not say */
    private record Row(
            String region,
            String pool,
            Amounts limit,
            @Nullable Amounts used) {
        String cell(ToLongFunction<Amounts> part) {
            return share(used == null ? null : part.applyAsLong(used), part.applyAsLong(limit));
        }
    }

    private record DeviceRow(String region, QuotaLimit.Device limit) {}

    private final QuotaSpec quota;
    private final Map<String, QuotaUsage> usages = new TreeMap<>();
    private final Map<String, String> errors = new TreeMap<>();

    public QuotaReport(ApiClient api, QuotaSpec quota) {
        this.quota = quota;
        for (QuotaLimit limit : quota.limits()) {
            try {
                usages.put(
                        limit.region(),
                        api.inRegion(limit.region())
                                .at("/v1/quota/usage/{}", quota.name())
                                .get(QuotaUsage.class));
            } catch (ApiException e) {
                errors.put(limit.region(), String.valueOf(e.getMessage()));
            }
        }
    }

    Map<String, QuotaUsage> usages() {
        return usages;
    }

    Map<String, String> errors() {
        return errors;
    }

    public void show(Terminal terminal) {
        List<Row> regions = new ArrayList<>();
        List<Row> pools = new ArrayList<>();
        List<DeviceRow> devices = new ArrayList<>();
        for (QuotaLimit limit : quota.limits()) {
            Optional<QuotaLimit.RegionLimit> used = usedIn(limit.region()).map(QuotaLimit::resources);
            regions.add(new Row(
                    limit.region(),
                    "",
                    limit.resources().amounts(),
                    used.map(QuotaLimit.RegionLimit::amounts).orElse(null)));
            for (QuotaLimit.PoolLimit pool : limit.resources().nodePools()) {
                Amounts inPool = used.stream()
                        .flatMap(all -> all.nodePools().stream())
                        .filter(each -> each.nodePool().equals(pool.nodePool()))
                        .map(QuotaLimit.PoolLimit::amounts)
                        .findFirst()
                        .orElse(null);
                pools.add(new Row(limit.region(), pool.nodePool(), pool.amounts(), inPool));
            }
            limit.resources().devices().forEach(device -> devices.add(new DeviceRow(limit.region(), device)));
        }
        terminal.section(
                "Quota Limits",
                table(regions, false)
                        .column("Variables Usage", row -> storage(row.region(), QuotaLimit.Storage::variablesMb))
                        .column("Host Volumes Usage", row -> storage(row.region(), QuotaLimit.Storage::hostVolumesMb))
                        .orElse("No quota limits defined"));
        if (!pools.isEmpty()) terminal.section("Node Pool Limits", table(pools, true));
        if (!devices.isEmpty()) {
            terminal.section(
                    "Quota Device Limits",
                    Table.<DeviceRow>of(devices)
                            .column("Region", DeviceRow::region)
                            .column("Device Name", row -> row.limit().name())
                            .column("Device Limit", row -> row.limit().count()));
        }
        if (!errors.isEmpty()) terminal.section("Lookup Failures", Fields.of(errors));
    }

    private static Table<Row> table(List<Row> rows, boolean byPool) {
        return Table.<Row>of(rows)
                .column("Region", Row::region)
                .columnIf(byPool, "Node Pool", Row::pool)
                .column("CPU Usage", row -> row.cell(Amounts::cpu))
                .column("Core Usage", row -> row.cell(Amounts::cores))
                .column("Memory Usage", row -> row.cell(Amounts::memoryMb))
                .column("Memory Max Usage", row -> row.cell(Amounts::memoryMaxMb));
    }

    private Optional<QuotaLimit> usedIn(String region) {
        return Optional.ofNullable(usages.get(region))
                .flatMap(usage -> usage.used().values().stream().findFirst());
    }

    private String storage(String region, ToLongFunction<QuotaLimit.Storage> part) {
        return share(
                usedIn(region).map(used -> part.applyAsLong(used.storage())).orElse(null),
                part.applyAsLong(quota.limitIn(region).orElseThrow().storage()));
    }

    private static String share(@Nullable Long used, long limit) {
        return (used == null ? "-" : used.toString()) + " / "
                + (limit == 0 ? "inf" : Long.toString(Math.max(0, limit)));
    }
}
