package dev.caravan.state;

import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Prerequisite;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobOutcome;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Judges whether the jobs that another comes after have got there. */
public final class Prerequisites {
    private Prerequisites() {}

    /** What keeps a prerequisite from being met, as in "it is stopped"; empty if it is met. */
    public static Optional<String> lacking(State state, String namespace, Prerequisite prerequisite) {
        StoredJob named = state.jobs().get(new JobKey(namespace, prerequisite.job()));
        if (named == null) return Optional.of("it is not registered");
        if (named.job().stop()) return Optional.of("it is stopped");
        StoredJob judged = judgedFor(state, named).orElse(null);
        if (judged == null) return Optional.of("it has launched nothing yet");
        String subject = named.job().isTemplate() ? "its latest child " : "it ";
        return Optional.ofNullable(lacking(state, judged, prerequisite.statusKind()))
                .map(subject::concat);
    }

    /** The jobs whose outcome some unfinished job reads, or will when it is next updated or launches a child. */
    public static Set<JobKey> reliedOn(State state) {
        return state.jobs()
                .all()
                .filter(stored -> !stored.job().after().isEmpty() && stored.status() != JobStatus.DEAD)
                .map(StoredJob::job)
                .flatMap(job -> job.after().stream().map(each -> new JobKey(job.namespace(), each.job())))
                .distinct()
                .flatMap(key -> state.jobs().find(key).flatMap(named -> judgedFor(state, named)).stream())
                .filter(judged -> !judged.job().stop())
                .map(StoredJob::key)
                .collect(Collectors.toSet());
    }

    /** The job itself or, if it only launches others, the latest of those. */
    private static Optional<StoredJob> judgedFor(State state, StoredJob named) {
        if (!named.job().isTemplate()) return Optional.of(named);
        return state.childrenOf(named.key())
                .max(Comparator.comparingLong(child -> child.spec().createIndex()))
                .flatMap(child -> judgedFor(state, child));
    }

    private static @Nullable String lacking(State state, StoredJob stored, Prerequisite.Status wanted) {
        if (stored.job().stop()) return "is stopped";
        if (stored.hold() != null)
            return stored.isWaiting() ? "waits for another job" : "gave up waiting for another job";

        boolean ended = stored.status() == JobStatus.DEAD;
        boolean met = switch (wanted) {
            case COMPLETE -> ended && JobOutcomes.of(state, stored).status() == JobOutcome.Status.COMPLETE;
            case HEALTHY -> isRolledOut(state, stored) && isHealthy(state, stored);
        };
        if (met) return null;
        if (wanted == Prerequisite.Status.COMPLETE && !stored.job().jobType().isBatch())
            return "is a " + stored.job().type() + " job, which never completes";
        if (ended) return "has failed";
        if (stored.status() == JobStatus.PENDING) return "is pending";
        return wanted == Prerequisite.Status.COMPLETE ? "is still running" : "is not healthy yet";
    }

    private static boolean isRolledOut(State state, StoredJob stored) {
        return state.latestDeployment(stored.key())
                .filter(latest -> latest.jobModifyIndex() == stored.spec().jobModifyIndex())
                .filter(latest -> latest.status() != Deployment.Status.SUCCESSFUL)
                .isEmpty();
    }

    private static boolean isHealthy(State state, StoredJob stored) {
        List<Allocation> current = state.allocationsOf(stored.key()).stream()
                .filter(each -> each.spec().isSameVersionAs(stored.spec()) && !each.isCanary())
                .filter(each -> each.lineage().next() == null && each.desiredStatus() == DesiredStatus.RUN)
                .toList();
        List<Allocation> well = current.stream().filter(Prerequisites::isWell).toList();
        boolean noneIsStarting = current.stream().noneMatch(each -> each.isLive() && !isWell(each));
        return !well.isEmpty() && noneIsStarting && isWhole(stored.job(), well);
    }

    /** Nodes give a verdict only on the allocations of services and of deployments. */
    private static boolean isWell(Allocation allocation) {
        JobType type = allocation.job().jobType();
        if (allocation.clientStatus() == ClientStatus.COMPLETE) return type.isBatch();
        boolean isJudged = type == JobType.SERVICE || allocation.deploymentId() != null;
        return allocation.clientStatus() == ClientStatus.RUNNING && (!isJudged || allocation.isHealthy());
    }

    private static boolean isWhole(Job job, List<Allocation> allocations) {
        Map<String, Long> counts =
                allocations.stream().collect(Collectors.groupingBy(Allocation::taskGroup, Collectors.counting()));
        return job.taskGroups().stream().allMatch(group -> counts.getOrDefault(group.name(), 0L) >= group.count());
    }
}
