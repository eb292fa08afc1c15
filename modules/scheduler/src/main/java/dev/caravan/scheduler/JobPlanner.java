package dev.caravan.scheduler;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.JobVersion;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.placement.Ledger;
import dev.caravan.scheduler.placement.Planning;
import dev.caravan.scheduler.placement.Suitability;
import dev.caravan.scheduler.reconcile.Reconciliation;
import dev.caravan.state.State;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Reconciles one job and places what it lacks, whether the plan is to be carried out, shown or explained. */
record JobPlanner(Ledger ledger, QuotaBooks quotas, RandomGenerator random) {
    /** How many orders of its groups are tried before a gang is taken not to fit. */
    private static final int GANG_ATTEMPTS = 4;

    enum Purpose {
        SUBMIT,
        /** The whole plan, as it will be once the job waits for no other job, and in no queue. */
        PREVIEW,
        /** As a preview, with each node's verdict on what is not placed. */
        EXPLAIN
    }

    PlanBuilder plan(State state, JobKey key, Instant now, Purpose purpose) {
        StoredJob stored = state.jobs().get(key);
        List<Allocation> allocations = state.allocationsOf(key);
        boolean waitsCount = purpose == Purpose.SUBMIT;
        boolean idle = stored == null || stored.job().stop() || (waitsCount && stored.isQueued());
        boolean held = stored != null && stored.hold() != null && waitsCount;
        JobSpec spec = stored == null || idle ? null : held ? runningBefore(stored, allocations) : stored.spec();
        if (spec == null) return new PlanBuilder(state, Reconciliation.stopping(allocations), purpose, null);
        Job job = spec.job();
        Suitability nodes = new Suitability(state, ledger, job);
        long lastEvaluated = job.jobType() == JobType.SYSTEM ? lastEvaluated(state, key) : 0;
        Reconciliation reconciliation = held
                ? Reconciliation.keeping(spec, allocations, lastEvaluated, nodes, now)
                : Reconciliation.of(
                        spec, allocations, state.latestDeployment(key).orElse(null), lastEvaluated, nodes, now);
        Function<List<TaskGroup>, PlanBuilder> attempt = order -> {
            PlanBuilder builder = new PlanBuilder(state, reconciliation, purpose, quotas.budgetFor(state, job));
            try {
                builder.place(new Planning(state, ledger, random, job, allocations), job, order);
            } finally {
                ledger.rollBack(state);
            }
            return builder;
        };
        return job.isGang() ? allOrNothing(spec, attempt) : attempt.apply(job.taskGroups());
    }

    private static long lastEvaluated(State state, JobKey job) {
        List<Id> evaluations = state.indexes().of(job).evaluations();
        return evaluations.isEmpty()
                ? 0
                : state.evaluations().at(evaluations.getLast()).createIndex();
    }

    /** An earlier group may have taken the only nodes that suit a later one, so those that failed then go first. */
    private static PlanBuilder allOrNothing(JobSpec spec, Function<List<TaskGroup>, PlanBuilder> attempt) {
        List<TaskGroup> order = spec.job().taskGroups();
        PlanBuilder first = attempt.apply(order);
        PlanBuilder latest = first;
        for (int tried = 1; !latest.failedGroups().isEmpty(); tried++) {
            Set<String> failed = latest.failedGroups();
            List<TaskGroup> next = order.stream()
                    .sorted(Comparator.comparing(group -> !failed.contains(group.name())))
                    .toList();
            if (tried == GANG_ATTEMPTS || next.equals(order)) {
                first.withdraw(spec);
                return first;
            }
            order = next;
            latest = attempt.apply(order);
        }
        return latest;
    }

    /** The latest version that was started since the job was last stopped, which goes on while a newer one is held. */
    private static @Nullable JobSpec runningBefore(StoredJob stored, List<Allocation> allocations) {
        long since = stored.versions().stream()
                .map(JobVersion::spec)
                .filter(spec -> spec.job().stop())
                .mapToLong(JobSpec::jobModifyIndex)
                .findFirst()
                .orElse(stored.spec().createIndex());
        return allocations.stream()
                .filter(each -> !each.isCanary())
                .map(Allocation::spec)
                .filter(spec -> spec.jobModifyIndex() >= since)
                .max(Comparator.comparingLong(JobSpec::jobModifyIndex))
                .orElse(null);
    }
}
