package dev.caravan.state.command;

import dev.caravan.model.JobKey;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.version.Hold;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.EventType;
import dev.caravan.state.Feature;
import dev.caravan.state.Transaction;

/** Lets a waiting job go if all that it comes after has got there, or gives up if a timeout has passed. */
public record ReviewHold(JobKey job) implements Command {
    @Override
    public void apply(Transaction transaction) {
        StoredJob stored = transaction.jobs().get(job);
        Hold old = stored == null ? null : stored.hold();
        if (stored == null || old == null || old.timedOut()) return;
        Hold hold = Holds.reviewed(transaction, stored.job(), old);
        if (old.equals(hold)) return;
        transaction.save(stored.withHold(hold));
        if (hold == null) {
            Evaluations.request(transaction, stored.spec(), Evaluation.Trigger.JOB_ORDER, 0);
        } else if (hold.timedOut()) {
            transaction
                    .evaluations()
                    .add(Evaluations.draft(transaction, stored.spec(), Evaluation.Trigger.JOB_ORDER)
                            .status(Evaluation.Status.FAILED)
                            .statusDescription(hold.description())
                            .build());
        }
    }

    @Override
    public Feature feature() {
        return Feature.PLACEMENT_RULES;
    }

    @Override
    public EventType eventType() {
        return EventType.JOB_HOLD_UPDATED;
    }
}
