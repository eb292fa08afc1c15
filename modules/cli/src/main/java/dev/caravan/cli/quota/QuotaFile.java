package dev.caravan.cli.quota;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.cli.output.CommandException;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.RecordBinder;
import dev.caravan.model.ByteSizes;
import dev.caravan.model.Bytes;
import dev.caravan.model.quota.Amounts;
import dev.caravan.model.quota.QuotaLimit;
import dev.caravan.model.quota.QuotaLimit.Device;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.Required;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A quota specification as HCL spells it. */
record QuotaFile(@Required String name, String description, List<Limit> limits) {
    private static final long MIB = 1 << 20;

    record Limit(@Required String region, @Nullable RegionLimit regionLimit, long variablesLimit) {}

    record RegionLimit(
            long cpu,
            long cores,
            long memory,
            long memoryMax,
            List<Device> devices,
            @Nullable Storage storage,
            @Hcl("node_pool") List<Pool> pools) {}

    record Pool(@Label String name, long cpu, long cores, long memory, long memoryMax, List<Device> devices) {}

    /** Each is a number of MiB, or a size with a unit. */
    record Storage(String variables, String hostVolumes) {}

    static QuotaSpec parse(Source source) {
        QuotaFile file = RecordBinder.bind(QuotaFile.class, source);
        List<QuotaLimit> limits = new ArrayList<>();
        for (Limit limit : file.limits()) {
            RegionLimit given = limit.regionLimit();
            limits.add(new QuotaLimit(
                    limit.region(),
                    given == null ? null : convert(given, source),
                    limit.variablesLimit(),
                    Bytes.EMPTY));
        }
        return new QuotaSpec(file.name(), file.description(), limits, 0, 0);
    }

    private static QuotaLimit.RegionLimit convert(RegionLimit limit, Source source) {
        Storage storage = requireNonNullElse(limit.storage(), new Storage("", ""));
        return new QuotaLimit.RegionLimit(
                new Amounts(limit.cpu(), limit.cores(), limit.memory(), limit.memoryMax()),
                limit.devices(),
                new QuotaLimit.Storage(
                        mebibytes(storage.variables(), "variables", source),
                        mebibytes(storage.hostVolumes(), "host_volumes", source)),
                limit.pools().stream()
                        .map(pool -> new QuotaLimit.PoolLimit(
                                pool.name(),
                                new Amounts(pool.cpu(), pool.cores(), pool.memory(), pool.memoryMax()),
                                pool.devices(),
                                null))
                        .toList());
    }

    private static long mebibytes(String size, String attribute, Source source) {
        if (size.isEmpty()) return 0;
        try {
            return size.matches("-?[0-9]{1,18}") ? Long.parseLong(size) : Math.ceilDiv(ByteSizes.parse(size), MIB);
        } catch (IllegalArgumentException e) {
            throw new CommandException(source.name() + ": storage." + attribute + ": " + e.getMessage(), e);
        }
    }
}
