package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.EventType;
import dev.caravan.state.Refusal;
import dev.caravan.state.Transaction;
import java.util.List;
import java.util.TreeSet;

public sealed interface EvaluationCommand extends Command {
    @Override
    default EventType eventType() {
        return EventType.EVALUATION_UPDATED;
    }

    /** @param forceReschedule also replace failed allocations that have no attempt left, or whose delay is not over */
    record EvaluateJob(JobKey job, boolean forceReschedule) implements EvaluationCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredJob stored = transaction.jobs().require(job, "job");
            if (stored.job().isPeriodic()) throw Refusal.invalid("can't evaluate periodic job");
            if (stored.job().isParameterized()) throw Refusal.invalid("can't evaluate parameterized job");
            Evaluations.request(transaction, stored.spec(), Evaluation.Trigger.JOB_REGISTER, 0);
            if (!forceReschedule) return;
            for (Allocation allocation : transaction.before().allocationsOf(job)) {
                if (allocation.clientStatus() != ClientStatus.FAILED
                        || allocation.lineage().next() != null) continue;
                transaction.save(allocation.withIntent(allocation.intent().withForceReschedule(true)));
            }
        }
    }

    /** For an operator who must clear a backlog. The scheduler has to be paused. */
    record DeleteEvaluations(List<Id> ids) implements EvaluationCommand {
        @Override
        public void apply(Transaction transaction) {
            if (!transaction.settings().scheduler().pauseEvalBroker()) {
                throw Refusal.invalid("eval broker is enabled; eval broker must be paused to delete evals");
            }
            for (Id id : new TreeSet<>(ids)) {
                transaction.evaluations().require(id, "eval " + id);
                transaction.evaluations().remove(id);
            }
        }

        @Override
        public EventType eventType() {
            return EventType.NONE;
        }
    }

    /** The scheduler broke on these. They are closed, so that one job cannot hold up the others. */
    record FailEvaluations(List<Id> ids, String reason) implements EvaluationCommand {
        @Override
        public void apply(Transaction transaction) {
            for (Id id : ids) {
                Evaluation evaluation = transaction.evaluations().require(id, "eval");
                transaction.save(evaluation
                        .with()
                        .status(Evaluation.Status.FAILED)
                        .statusDescription(reason)
                        .build());
            }
        }
    }
}
