package dev.caravan.state.command;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.EvaluationBuilder;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Transaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a plan's outcome to its evaluations, and leaves the job one blocked evaluation if work is left, else none. */
final class PlanAnswers {
    private final Transaction transaction;
    private final Plan plan;
    private final Plan.Outcome outcome;
    private final @Nullable Id deployment;

    PlanAnswers(Transaction transaction, Plan plan, @Nullable Id deployment) {
        this.transaction = transaction;
        this.plan = plan;
        this.outcome = plan.outcome();
        this.deployment = deployment;
    }

    void apply() {
        Id wasBlocked = outcome.blocked();
        boolean isRetry = wasBlocked != null && plan.evaluations().equals(List.of(wasBlocked));
        if (isRetry && !outcome.failures().isEmpty()) {
            transaction.save(withOutcome(evaluation(requireNonNull(wasBlocked))).build());
            return;
        }
        if (wasBlocked != null && !plan.evaluations().contains(wasBlocked)) {
            cancel(evaluation(wasBlocked), "canceled after more recent eval was processed");
        }
        Id blocked = outcome.failures().isEmpty() ? null : block();
        StoredJob stored = transaction.jobs().get(plan.job());
        for (Id id : plan.evaluations()) {
            EvaluationBuilder answered = withOutcome(evaluation(id))
                    .status(Evaluation.Status.COMPLETE)
                    .statusDescription(stored == null ? "" : stored.statusDescription())
                    .planAnnotations(outcome.annotations())
                    .blockedEval(blocked);
            if (deployment != null) answered.deploymentId(deployment);
            transaction.save(answered.build());
        }

        if (stored == null || stored.job().stop()) cancelFollowups();
    }

    private Evaluation evaluation(Id id) {
        return transaction.evaluations().require(id, "eval");
    }

    private EvaluationBuilder withOutcome(Evaluation evaluation) {
        return evaluation
                .with()
                .failedGroups(outcome.failures())
                .quotaLimitReached(outcome.quota())
                .queuedAllocations(outcome.queued());
    }

    private Id block() {
        Evaluation cause = evaluation(plan.evaluations().getFirst());
        JobSpec spec = transaction.jobs().require(plan.job(), "job").spec();
        Evaluation blocked = withOutcome(Evaluations.draft(transaction, spec, Evaluation.Trigger.QUEUED_ALLOCS)
                        .build())
                .status(Evaluation.Status.BLOCKED)
                .statusDescription("created to place remaining allocations")
                .priority(cause.priority())
                .previousEval(cause.id())
                .build();
        transaction.evaluations().add(blocked);
        return blocked.id();
    }

    /** A stopped job is dead now, not when its last reschedule delay would have ended. */
    private void cancelFollowups() {
        for (Id id : transaction.before().indexes().of(plan.job()).evaluations()) {
            Evaluation evaluation = evaluation(id);
            if (evaluation.isOpen() && evaluation.waitUntil() != null) cancel(evaluation, "the job was stopped");
        }
    }

    private void cancel(Evaluation evaluation, String why) {
        transaction.save(evaluation
                .with()
                .status(Evaluation.Status.CANCELED)
                .statusDescription(why)
                .build());
    }
}
