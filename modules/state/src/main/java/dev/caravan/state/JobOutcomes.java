package dev.caravan.state;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobOutcome;
import dev.caravan.model.view.JobOutcome.Status;
import java.util.ArrayList;
import java.util.List;

/** Works out from a job's allocations how its work has turned out. */
public final class JobOutcomes {
    private static final int FAILURES_LISTED = 10;

    private record Verdict(Status status, String description) {}

    private final State state;
    private final StoredJob stored;
    private final long version;

    /** Those of the version in question and of later ones, oldest first. */
    private final List<Allocation> allocations;

    private JobOutcomes(State state, StoredJob stored, long version) {
        this.state = state;
        this.stored = stored;
        this.version = version;
        allocations = state.allocationsOf(stored.key()).stream()
                .filter(allocation -> allocation.spec().jobModifyIndex() >= version)
                .toList();
    }

    public static JobOutcome of(State state, StoredJob stored) {
        return of(state, stored, stored.spec().jobModifyIndex());
    }

    /** @param jobModifyIndex names the version whose rollout is meant; batch work is followed through later ones */
    public static JobOutcome of(State state, StoredJob stored, long jobModifyIndex) {
        return new JobOutcomes(state, stored, jobModifyIndex).outcome();
    }

    private JobOutcome outcome() {
        Verdict verdict = verdict();
        DispatchQueues queues = state.indexes().queues();
        List<Allocation> failed =
                allocations.stream().filter(JobOutcomes::wentWrong).toList();
        return new JobOutcome(
                stored.job().id(),
                verdict.status(),
                verdict.description(),
                queues.positionOf(stored),
                queues.length(stored.key()),
                failed.stream()
                        .skip(Math.max(0, failed.size() - FAILURES_LISTED))
                        .map(each -> new JobOutcome.Failure(each.id(), each.name(), each.nodeName(), reasonOf(each)))
                        .toList(),
                stored.spec().submitTime(),
                stored.spec().createIndex(),
                allocations.stream().mapToLong(Allocation::modifyIndex).max().orElse(0));
    }

    private Verdict verdict() {
        Job job = stored.job();
        if (job.stop()) return new Verdict(Status.STOPPED, "the job was stopped");
        if (job.isTemplate()) return new Verdict(Status.LAUNCHING, "it only launches other jobs");
        if (stored.isQueued()) return new Verdict(Status.QUEUED, stored.statusDescription());
        boolean followsCurrent =
                job.jobType().isBatch() || version == stored.spec().jobModifyIndex();
        if (stored.hold() != null && followsCurrent)
            return new Verdict(stored.isWaiting() ? Status.PENDING : Status.FAILED, stored.statusDescription());
        return job.jobType().isBatch() ? ofBatch() : ofRollout();
    }

    private Verdict ofBatch() {
        if (stored.status() != JobStatus.DEAD
                || allocations.stream().anyMatch(each -> !each.clientStatus().hasEnded())) return progress();
        List<Allocation> current = allocations.stream()
                .filter(each -> each.spec().isSameVersionAs(stored.spec()))
                .toList();
        long done = current.stream()
                .filter(each ->
                        each.clientStatus() == ClientStatus.COMPLETE && each.desiredStatus() == DesiredStatus.RUN)
                .count();
        long wanted = stored.job().jobType().isSystem()
                ? current.stream()
                        .map(each -> each.nodeId() + each.taskGroup())
                        .distinct()
                        .count()
                : stored.job().taskGroups().stream().mapToLong(TaskGroup::count).sum();
        if (current.isEmpty() && stored.job().taskGroups().stream().anyMatch(group -> group.count() > 0))
            return new Verdict(Status.FAILED, "no allocation was placed");
        return done >= wanted
                ? new Verdict(Status.COMPLETE, "%d of %d allocations succeeded".formatted(done, done))
                : new Verdict(Status.FAILED, "%d of %d allocations did not succeed".formatted(wanted - done, wanted));
    }

    private Verdict ofRollout() {
        Deployment deployment = state.deploymentsOf(stored.key()).reversed().stream()
                .filter(each -> each.jobModifyIndex() == version)
                .findFirst()
                .orElse(null);
        if (deployment != null && deployment.status() == Deployment.Status.FAILED)
            return new Verdict(Status.FAILED, deployment.statusDescription());
        if (deployment != null && deployment.status() == Deployment.Status.SUCCESSFUL)
            return new Verdict(Status.HEALTHY, deployment.statusDescription());
        if (stored.spec().jobModifyIndex() != version)
            return new Verdict(Status.STOPPED, "a newer version of the job took its place");
        if (deployment != null && deployment.isActive())
            return new Verdict(
                    Status.RUNNING,
                    deployment.statusDescription() + ": " + progress().description());
        if (state.indexes().of(stored.key()).openEvaluations() > 0 || count(ClientStatus.PENDING) > 0)
            return progress();
        if (allocations.stream()
                .anyMatch(each -> each.clientStatus() == ClientStatus.FAILED
                        && each.lineage().next() == null))
            return new Verdict(Status.FAILED, "an allocation failed, and is not replaced");
        if (state.indexes().of(stored.key()).liveAllocations() == 0
                && stored.job().taskGroups().stream().anyMatch(group -> group.count() > 0))
            return new Verdict(Status.FAILED, "no allocation was placed");
        return new Verdict(Status.HEALTHY, "all allocations are running");
    }

    private Verdict progress() {
        List<String> parts = new ArrayList<>();
        for (ClientStatus status : ClientStatus.values()) {
            if (count(status) > 0) parts.add(count(status) + " " + WireNames.of(status));
        }
        List<Evaluation> open = state.evaluationsOf(stored.key()).stream()
                .filter(Evaluation::isOpen)
                .toList();
        if (open.stream().anyMatch(each -> each.status() == Evaluation.Status.BLOCKED)) parts.add("waiting for room");
        if (open.stream().anyMatch(each -> each.waitUntil() != null)) parts.add("waiting to reschedule");
        return new Verdict(
                stored.status() == JobStatus.PENDING ? Status.PENDING : Status.RUNNING,
                parts.isEmpty() ? "waiting for the scheduler" : String.join(", ", parts));
    }

    private long count(ClientStatus status) {
        return allocations.stream()
                .filter(each -> each.clientStatus() == status)
                .count();
    }

    private static boolean wentWrong(Allocation allocation) {
        return switch (allocation.clientStatus()) {
            case FAILED, LOST -> true;
            case COMPLETE -> allocation.job().jobType().isBatch() && allocation.desiredStatus() != DesiredStatus.RUN;
            default -> false;
        };
    }

    private static String reasonOf(Allocation allocation) {
        if (allocation.clientStatus() != ClientStatus.FAILED)
            return allocation.intent().description();
        return allocation.report().taskStates().entrySet().stream()
                .filter(task -> task.getValue().failed())
                .map(task -> "task \"%s\": %s"
                        .formatted(task.getKey(), causeIn(task.getValue().events())))
                .findFirst()
                .orElse(allocation.report().description());
    }

    /** "Not Restarting" fails a task, but the event before it says what went wrong. */
    private static String causeIn(List<TaskEvent> events) {
        for (int i = 0; i < events.size(); i++) {
            TaskEvent event = events.get(i);
            if (event.failsTask())
                return (i > 0 && event.type().equals("Not Restarting") ? events.get(i - 1) : event).displayMessage();
        }
        return "it failed";
    }
}
