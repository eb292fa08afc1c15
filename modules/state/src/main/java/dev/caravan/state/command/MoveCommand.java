package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.Intent;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.state.EventType;
import dev.caravan.state.Feature;
import dev.caravan.state.Moves;
import dev.caravan.state.Refusal;
import dev.caravan.state.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** The commands that move a service's allocations without taking it down. */
public sealed interface MoveCommand extends Command {
    @Override
    default Feature feature() {
        return Feature.PLACEMENT_RULES;
    }

    @Override
    default EventType eventType() {
        return EventType.ALLOCATION_UPDATE_DESIRED_STATUS;
    }

    /**
     * Queues the moves of a rebalance, in place of any that have not begun.
     *
     * @param jobModifyIndex the version for which they were worked out
     * @param targets the node for each allocation's successor
     */
    record QueueMoves(JobKey job, long jobModifyIndex, Map<Id, Id> targets) implements MoveCommand {
        @Override
        public void apply(Transaction transaction) {
            if (transaction.jobs().require(job, "job").spec().jobModifyIndex() != jobModifyIndex)
                throw Refusal.conflict("the job was changed meanwhile: try again");
            for (Allocation each : transaction.before().allocationsOf(job)) {
                Intent intent = each.intent();
                Id target = targets.get(each.id());
                if (!each.isLive() || intent.migrate() || intent.surge() || Objects.equals(target, intent.moveTo()))
                    continue;
                transaction.save(each.withIntent(intent.withMoveTo(target)));
            }
        }
    }

    /** Has the scheduler place a successor beside each allocation. */
    record SurgeAllocations(List<Id> ids) implements MoveCommand {
        @Override
        public void apply(Transaction transaction) {
            change(transaction, ids, each -> each.withIntent(each.intent().withSurge(true)));
        }
    }

    /** Has the scheduler stop each allocation, and place a successor unless it has one. */
    record MoveAllocations(List<Id> ids) implements MoveCommand {
        @Override
        public void apply(Transaction transaction) {
            change(transaction, ids, each -> each.withIntent(each.intent().withMigrate(true)));
        }
    }

    /** Leaves allocations where they are, and stops any successor that was started beside one. */
    record CallOffMoves(List<Id> ids) implements MoveCommand {
        @Override
        public void apply(Transaction transaction) {
            change(transaction, ids, each -> {
                Allocation staying = each.withIntent(
                        each.intent().with().surge(false).moveTo(null).build());
                if (!each.intent().surge()) return staying;
                Moves.successorOf(each, transaction.before().allocationsOf(each.jobKey()))
                        .ifPresent(successor -> transaction.instruct(successor.withIntent(successor
                                .intent()
                                .ending(DesiredStatus.STOP, "alloc not needed as its move was called off"))));
                return staying.withLineage(each.lineage().withNext(null));
            });
        }
    }

    private static void change(Transaction transaction, List<Id> ids, UnaryOperator<Allocation> change) {
        Set<JobKey> drained = new TreeSet<>();
        Set<JobKey> rebalanced = new TreeSet<>();
        for (Id id : ids) {
            Allocation allocation = transaction.allocations().require(id, "alloc");
            transaction.save(change.apply(allocation));
            (allocation.intent().moveTo() == null ? drained : rebalanced).add(allocation.jobKey());
        }
        drained.removeAll(rebalanced);
        Evaluations.wake(transaction, drained, Evaluation.Trigger.NODE_DRAIN, null);
        Evaluations.wake(transaction, rebalanced, Evaluation.Trigger.JOB_REBALANCE, null);
    }
}
