package dev.caravan.server.simulation;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobBuilder;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.MigrateStrategy;
import dev.caravan.model.job.Prerequisite;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.quota.Amounts;
import dev.caravan.model.quota.QuotaLimit;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.Stage;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.Rebalancing;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.Command;
import dev.caravan.state.command.MoveCommand;
import dev.caravan.state.command.QuotaCommand;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The part of a {@link Workload} that uses gangs, job order, surges, rebalancing and quotas. */
record PlacingWorkload(SimulatedCluster cluster, RandomJobs dice) {
    /** @param others the IDs of the run's jobs, each of which begins with its kind */
    Job adorn(Job job, List<String> others) {
        JobBuilder adorned = job.with();
        boolean hasCanaries = job.taskGroups().stream()
                .anyMatch(group -> group.update() != null && group.update().canary() > 0);
        if (!job.jobType().isSystem() && !hasCanaries && dice.chance(15)) adorned.gang(true);
        String other = dice.oneOf(others);
        if (!other.equals(job.id()) && dice.chance(20)) {
            String status = other.startsWith("service") || other.startsWith("system") ? "healthy" : "complete";
            adorned.after(List.of(Defaults.empty(Prerequisite.class)
                    .withJob(other)
                    .withStatus(status)
                    .withTimeout(dice.chance(50) ? Duration.ofSeconds(20) : null)));
        }
        if (job.jobType() == JobType.SERVICE && dice.chance(40)) {
            var surging = Defaults.fill(Defaults.empty(MigrateStrategy.class), Stage.CANONICAL)
                    .withMinHealthyTime(Duration.ofSeconds(2))
                    .withHealthyDeadline(Duration.ofSeconds(20))
                    .withSurge(dice.random().nextInt(1, 3));
            adorned.taskGroups(job.taskGroups().stream()
                    .map(group -> group.withMigrate(surging))
                    .toList());
        }
        return adorned.build();
    }

    Command rebalance(StoredJob stored) {
        Map<Id, Id> targets = new TreeMap<>();
        Rebalancing.of(cluster.state(), stored).moves().forEach(move -> targets.put(move.allocId(), move.toNodeId()));
        return new MoveCommand.QueueMoves(stored.key(), stored.spec().jobModifyIndex(), targets);
    }

    void changeQuota() {
        var amounts = new Amounts(0, 0, dice.oneOf(List.of(0, 400, 900, 2000)), 0);
        var limit = new QuotaLimit(
                "global", new QuotaLimit.RegionLimit(amounts, List.of(), null, List.of()), 0, Bytes.EMPTY);
        cluster.propose(new QuotaCommand.PutQuota(new QuotaSpec(PlacingInvariants.QUOTA, "", List.of(limit), 0, 0)));
        Namespace namespace = cluster.state().namespaces().at(Namespace.DEFAULT);
        cluster.propose(
                new ClusterCommand.PutNamespace(namespace.withQuota(dice.chance(80) ? PlacingInvariants.QUOTA : "")));
    }
}
