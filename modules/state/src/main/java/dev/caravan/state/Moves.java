package dev.caravan.state;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.version.StoredJob;
import java.util.List;
import java.util.Optional;

/** Where a job's moves stand, whether a drain or a rebalance began them. */
public final class Moves {
    private Moves() {}

    /** The allocation that now has the seat of one that surges: its successor, or whichever has replaced that. */
    public static Optional<Allocation> successorOf(Allocation original, List<Allocation> ofJob) {
        if (original.lineage().next() == null) return Optional.empty();
        return ofJob.reversed().stream()
                .filter(each ->
                        each.index() == original.index() && each.taskGroup().equals(original.taskGroup()))
                .filter(each -> each.origin().createIndex() > original.origin().createIndex())
                .filter(each -> holdsSeat(each) && !each.isCanary())
                .findFirst();
    }

    /** Whether it has a seat, and has failed or proved unhealthy in it. */
    public static boolean isAiling(Allocation allocation) {
        return holdsSeat(allocation) && (allocation.isUnhealthy() || !allocation.isLive());
    }

    /** Why a job is in no state to be rebalanced, or to go on with that. */
    public static Optional<String> objectionToRebalancing(State state, StoredJob stored) {
        Job job = stored.job();
        if (job.jobType() != JobType.SERVICE)
            return Optional.of("it is a " + job.type() + " job, and only services move");
        if (job.stop()) return Optional.of("it is stopped");
        if (stored.hold() != null)
            return Optional.of("its current version has not started: " + stored.statusDescription());
        Optional<Deployment> rollout = state.latestDeployment(job.key())
                .filter(latest -> latest.jobModifyIndex() == stored.spec().jobModifyIndex());
        if (rollout.filter(Deployment::isActive).isPresent()) return Optional.of("it has an active deployment");
        if (rollout.filter(latest -> latest.status() == Deployment.Status.FAILED)
                .isPresent()) return Optional.of("the deployment of its current version has failed");
        return state.allocationsOf(job.key()).stream()
                .filter(each -> each.spec().isSameVersionAs(stored.spec()) && isAiling(each))
                .findFirst()
                .map(ailing -> "its allocation " + ailing.id().shortForm() + " has failed or is unhealthy");
    }

    private static boolean holdsSeat(Allocation allocation) {
        return allocation.lineage().next() == null
                && allocation.desiredStatus() == DesiredStatus.RUN
                && (allocation.isLive() || allocation.clientStatus() == ClientStatus.FAILED);
    }
}
