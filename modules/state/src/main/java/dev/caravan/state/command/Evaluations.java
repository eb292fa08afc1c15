package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.EvaluationBuilder;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.State;
import dev.caravan.state.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Asks for evaluations, as part of the command that makes them necessary. */
final class Evaluations {
    private Evaluations() {}

    /** A pending evaluation, not saved yet. */
    static EvaluationBuilder draft(Transaction transaction, JobSpec spec, Evaluation.Trigger trigger) {
        return EvaluationBuilder.builder()
                .id(transaction.newId())
                .namespace(spec.job().namespace())
                .jobId(spec.job().id())
                .type(spec.job().jobType())
                .priority(spec.job().priority())
                .triggeredBy(trigger)
                .jobModifyIndex(spec.jobModifyIndex())
                .status(Evaluation.Status.PENDING)
                .statusDescription("")
                .failedGroups(Map.of())
                .quotaLimitReached("")
                .queuedAllocations(Map.of())
                .createIndex(transaction.index())
                .modifyIndex(transaction.index())
                .createTime(transaction.now())
                .modifyTime(transaction.now());
    }

    /** @param priority zero for the job's own */
    static Id request(Transaction transaction, JobSpec spec, Evaluation.Trigger trigger, int priority) {
        EvaluationBuilder draft = draft(transaction, spec, trigger);
        if (priority != 0) draft.priority(priority);
        transaction.evaluations().add(draft.build());
        return draft.id();
    }

    /** Asks for one evaluation of each job that still exists and has none waiting. */
    static void wake(Transaction transaction, Set<JobKey> jobs, Evaluation.Trigger trigger, @Nullable Id node) {
        for (JobKey key : new TreeSet<>(jobs)) {
            StoredJob stored = transaction.jobs().get(key);
            if (stored == null || hasOneWaiting(transaction.before(), key)) continue;
            transaction
                    .evaluations()
                    .add(draft(transaction, stored.spec(), trigger).nodeId(node).build());
        }
    }

    private static boolean hasOneWaiting(State state, JobKey job) {
        List<Id> ids = state.indexes().of(job).evaluations();
        if (ids.isEmpty()) return false;
        Evaluation latest = state.evaluations().at(ids.getLast());
        return latest.status() == Evaluation.Status.PENDING && latest.waitUntil() == null;
    }
}
