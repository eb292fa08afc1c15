package dev.caravan.scheduler;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.Hold;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.reconcile.GroupWork;
import dev.caravan.scheduler.reconcile.Seats;
import dev.caravan.scheduler.reconcile.Want;
import dev.caravan.state.State;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words the reasons for which work does not run that have nothing to do with finding a node. */
final class Circumstances {
    private Circumstances() {}

    static List<String> ofJob(State state, StoredJob stored) {
        Job job = stored.job();
        if (job.stop()) return List.of("The job is stopped");
        List<String> reasons = new ArrayList<>();
        if (job.isTemplate()) {
            reasons.add("The job is %s, so only its children run; its groups are judged as for one more of those"
                    .formatted(job.isParameterized() ? "parameterized" : "periodic"));
        }
        if (stored.isQueued()) {
            reasons.add(
                    "The job is number %d in the queue of \"%s\", which has as many children running as its max_running allows"
                            .formatted(state.indexes().queues().positionOf(stored), job.parentId()));
        }
        Hold hold = stored.hold();
        if (hold != null) {
            Instant deadline = hold.awaited().stream()
                    .map(hold::deadlineFor)
                    .min(Instant::compareTo)
                    .orElse(Instant.MAX);
            String until = deadline.equals(Instant.MAX) ? "" : ", until " + deadline.truncatedTo(ChronoUnit.SECONDS);
            reasons.add(
                    hold.timedOut()
                            ? "The job " + hold.description() + "; run it again to wait anew"
                            : "The job is " + hold.description() + until);
        }
        if (state.settings().scheduler().pauseEvalBroker()) reasons.add("The scheduler is paused");
        state.latestDeployment(job.key())
                .filter(latest -> latest.jobModifyIndex() == stored.spec().jobModifyIndex())
                .filter(latest -> latest.status() != Deployment.Status.SUCCESSFUL)
                .ifPresent(latest -> reasons.add("Its deployment %s is %s: %s"
                        .formatted(
                                latest.id().shortForm(), WireNames.of(latest.status()), latest.statusDescription())));
        return reasons;
    }

    /** @param own the group's allocations */
    static List<String> ofGroup(JobSpec spec, TaskGroup group, List<Allocation> own, GroupWork work) {
        List<String> reasons = new ArrayList<>();
        if (group.count() == 0) reasons.add("Its count is 0");
        Set<Allocation> succeeded = work.wants().stream()
                .map(Want::previous)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (Allocation each : own) {
            Instant due = work.postponed().get(each);
            boolean matters = due != null || each.isLive() || (Seats.isHeldBy(each, spec) && !succeeded.contains(each));
            String standing = matters ? standingOf(each, due) : null;
            if (standing != null) counts.merge(standing, 1, Integer::sum);
        }
        counts.forEach((standing, count) -> reasons.add(count + " " + standing));
        return reasons;
    }

    private static @Nullable String standingOf(Allocation allocation, @Nullable Instant replacedAt) {
        String status = WireNames.of(allocation.clientStatus());
        if (replacedAt != null) return status + ", to be replaced at " + replacedAt.truncatedTo(ChronoUnit.SECONDS);
        return switch (allocation.clientStatus()) {
            case PENDING -> "placed and starting";
            case FAILED -> "failed and not to be rescheduled" + lastEventOf(allocation);
            case UNKNOWN -> "on a disconnected node";
            case COMPLETE, LOST -> status;
            case RUNNING -> {
                if (allocation.isUnhealthy()) yield "running but unhealthy";
                if (!allocation.intent().awaitsMove()) yield null;
                yield allocation.intent().surge()
                        ? "moving, and running until a successor is healthy"
                        : "queued to move in a rebalance";
            }
        };
    }

    private static String lastEventOf(Allocation failed) {
        return failed.report().taskStates().entrySet().stream()
                .filter(task -> task.getValue().failed())
                .findFirst()
                .map(task -> " (see task \"%s\" in `alloc status`)".formatted(task.getKey()))
                .orElse("");
    }
}
