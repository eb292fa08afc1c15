package dev.caravan.scheduler;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.Consumption;
import dev.caravan.state.Quotas;
import dev.caravan.state.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is used of each quota: added up when a plan first asks, and then kept in step with the state, as the ledger is. */
final class QuotaBooks {
    private final Map<String, Consumption> byQuota = new HashMap<>();

    /** Catches up with a command, and returns the quotas under which something may fit that did not before. */
    Set<String> follow(State state, Changes changes) {
        if (state.quotas().size() == 0) return Set.of();
        if (!changes.quotas().isEmpty() || !changes.namespaces().isEmpty()) {
            byQuota.clear();
            return state.quotas().all().map(QuotaSpec::name).collect(Collectors.toSet());
        }
        Set<String> eased = new HashSet<>();
        for (Change<Allocation> change : changes.allocations()) {
            Allocation before = change.before() != null && change.before().isLive() ? change.before() : null;
            Allocation after = change.after() != null && change.after().isLive() ? change.after() : null;
            if (before == null ? after == null : after != null && after.spec().isSameVersionAs(before.spec())) continue;
            String quota = Quotas.nameFor(state, change.latest().job().namespace());
            byQuota.computeIfPresent(quota, (_, used) -> used.plus(before, -1).plus(after, 1));
            if (before != null && !quota.isEmpty()) eased.add(quota);
        }
        return eased;
    }

    /** For one plan of a job; null if no quota limits it. */
    @Nullable
    QuotaBudget budgetFor(State state, Job job) {
        if (state.quotas().size() == 0) return null;
        String quota = Quotas.nameFor(state, job.namespace());
        return Quotas.limitOf(state, quota, job.region())
                .map(limit -> new QuotaBudget(
                        quota,
                        limit.resources(),
                        byQuota.computeIfAbsent(quota, _ -> Quotas.consumptionOf(state, quota))))
                .orElse(null);
    }
}
