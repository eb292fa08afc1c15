package dev.caravan.state;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Derives each job's status and summary from what a transaction did to jobs, allocations and evaluations. */
final class JobStatuses {
    private final Transaction transaction;
    private final Indexes indexes;
    private final Edits<JobKey, JobSummary> summaries;
    private final Map<JobKey, Draft> drafts = new TreeMap<>();

    /** A job that the transaction touched, and its summary so far. */
    private static final class Draft {
        final StoredJob stored;
        final Map<String, JobSummary.Group> groups = new TreeMap<>();
        JobSummary.Children children = JobSummary.Children.NONE;

        Draft(StoredJob stored) {
            this.stored = stored;
        }

        void change(String group, UnaryOperator<JobSummary.Group> change) {
            groups.put(group, change.apply(groups.getOrDefault(group, JobSummary.Group.EMPTY)));
        }
    }

    JobStatuses(Transaction transaction, Indexes indexes) {
        this.transaction = transaction;
        this.indexes = indexes;
        summaries = new Edits<>(transaction.before().summaries(), JobSummary::key);
    }

    Edits<JobKey, JobSummary> derive(List<Change<Allocation>> allocations, List<Change<Evaluation>> evaluations) {
        for (Change<StoredJob> change : transaction.jobs().changes()) {
            if (draft(change.latest().key()) == null)
                summaries.remove(change.latest().key());
        }
        allocations.forEach(this::countAllocation);
        evaluations.forEach(this::countQueued);
        for (Draft draft : drafts.values()) {
            JobStatus status = statusOf(draft.stored);
            if (status != draft.stored.status()) transaction.save(draft.stored.withStatus(status));
        }
        transaction.jobs().changes().forEach(this::countChild);
        drafts.values().forEach(this::saveSummary);
        return summaries;
    }

    private @Nullable Draft draft(JobKey key) {
        Draft draft = drafts.get(key);
        if (draft != null) return draft;
        StoredJob stored = transaction.jobs().get(key);
        if (stored == null) return null;
        draft = new Draft(stored);
        JobSummary old = summaries.get(key);
        if (old != null) {
            draft.groups.putAll(old.summary());
            draft.children = old.children();
        } else if (stored.job().isTemplate()) {
            // Children outlive a purged parent, and belong to the next job of that ID.
            for (StoredJob child : transaction.before().childrenOf(key).toList()) {
                draft.children = draft.children.plus(child.status(), 1);
            }
        }
        drafts.put(key, draft);
        return draft;
    }

    private void countAllocation(Change<Allocation> change) {
        Allocation latest = change.latest();
        Draft draft = draft(latest.jobKey());
        if (draft == null || latest.spec().createIndex() != draft.stored.spec().createIndex()) return;
        Allocation before = change.before();
        if (before != null) draft.change(latest.taskGroup(), group -> group.plus(before.clientStatus(), -1));
        if (change.after() != null) draft.change(latest.taskGroup(), group -> group.plus(latest.clientStatus(), 1));
    }

    private void countQueued(Change<Evaluation> change) {
        Draft draft = draft(change.latest().jobKey());
        if (draft == null) return;
        countQueued(draft, change.before(), -1);
        countQueued(draft, change.after(), 1);
    }

    /** What is queued is what the job's blocked evaluation waits to place. */
    private static void countQueued(Draft draft, @Nullable Evaluation evaluation, int sign) {
        if (evaluation == null || evaluation.status() != Evaluation.Status.BLOCKED) return;
        if (evaluation.createIndex() < draft.stored.spec().createIndex()) return;
        evaluation
                .queuedAllocations()
                .forEach((name, count) -> draft.change(name, group -> group.withQueued(group.queued() + sign * count)));
    }

    private void countChild(Change<StoredJob> change) {
        Job child = change.latest().job();
        if (child.parentId().isEmpty()) return;
        Draft parent = draft(new JobKey(child.namespace(), child.parentId()));
        if (parent == null || !parent.stored.job().isTemplate()) return;
        StoredJob before = change.before();
        if (before != null) parent.children = parent.children.plus(before.status(), -1);
        if (change.after() != null)
            parent.children = parent.children.plus(change.latest().status(), 1);
    }

    private JobStatus statusOf(StoredJob stored) {
        Job job = stored.job();
        if (stored.isQueued()) return JobStatus.PENDING;
        if (stored.hold() != null && indexes.of(job.key()).liveAllocations() == 0)
            return stored.isWaiting() || indexes.of(job.key()).openEvaluations() > 0
                    ? JobStatus.PENDING
                    : JobStatus.DEAD;
        if (job.isTemplate() || job.jobType() == JobType.SYSTEM) return job.stop() ? JobStatus.DEAD : JobStatus.RUNNING;
        Indexes.OfJob members = indexes.of(job.key());
        if (members.liveAllocations() > 0) return JobStatus.RUNNING;
        if (members.openEvaluations() > 0) return JobStatus.PENDING;
        boolean scaledToZero = job.jobType() == JobType.SERVICE
                && !job.stop()
                && !members.allocations().isEmpty()
                && job.taskGroups().stream().allMatch(group -> group.count() == 0);
        return scaledToZero ? JobStatus.RUNNING : JobStatus.DEAD;
    }

    private void saveSummary(Draft draft) {
        Job job = draft.stored.job();
        draft.groups.values().removeIf(JobSummary.Group.EMPTY::equals);
        for (TaskGroup group : job.taskGroups()) draft.groups.putIfAbsent(group.name(), JobSummary.Group.EMPTY);
        JobSummary old = summaries.get(job.key());
        if (old != null && old.summary().equals(draft.groups) && old.children().equals(draft.children)) return;
        summaries.put(new JobSummary(
                job.id(),
                job.namespace(),
                FrozenMap.copyOf(draft.groups),
                draft.children,
                draft.stored.spec().createIndex(),
                transaction.index()));
    }
}
