package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.StatusChange;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Disconnect;
import dev.caravan.model.node.Node;
import dev.caravan.state.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What becomes of allocations when their node falls silent, and when it speaks again. */
final class Outages {
    static final String LOST = "alloc is lost since its node is down";
    private static final int CHANGES_KEPT = 10;

    private Outages() {}

    /**
     * Waits for what has asked to be waited for and still has time, and gives up the rest. Returns the node's status:
     * it is disconnected for as long as any allocation's {@code lost_after} runs.
     */
    static Node.Status silence(Transaction transaction, Id node) {
        Set<JobKey> changed = new TreeSet<>();
        Set<JobKey> expired = new TreeSet<>();
        Node.Status status = Node.Status.DOWN;
        for (Allocation allocation : transaction.before().allocationsOn(node)) {
            if (allocation.clientStatus().hasEnded()) continue;
            Disconnect rules = allocation.group().disconnect();
            if (!allocation.isLive() || rules == null || !rules.lostAfter().isPositive()) {
                lose(transaction, allocation, changed);
            } else if (!allocation.isUnknown()) {
                transaction.instruct(marked(transaction, allocation, ClientStatus.UNKNOWN)
                        .withReport(allocation
                                .report()
                                .with()
                                .status(ClientStatus.UNKNOWN)
                                .description("alloc is unknown since its node is disconnected")
                                .build()));
                changed.add(allocation.jobKey());
                status = Node.Status.DISCONNECTED;
            } else if (allocation.awaitedUntil().isAfter(transaction.now())) {
                // Its replacement was put off while the node was back, and the node never reported on it.
                if (Nodes.isReady(transaction, node) && !allocation.isSuperseded()) changed.add(allocation.jobKey());
                status = Node.Status.DISCONNECTED;
            } else if (rules.replace()) {
                lose(transaction, allocation, expired);
            }
        }
        expired.removeAll(changed);
        Evaluations.wake(transaction, changed, Evaluation.Trigger.NODE_UPDATE, node);
        Evaluations.wake(transaction, expired, Evaluation.Trigger.MAX_DISCONNECT_TIMEOUT, node);
        return status;
    }

    /** Gives up all that has not ended on a node, and has it replaced. */
    static void abandon(Transaction transaction, Id node) {
        Set<JobKey> jobs = new TreeSet<>();
        for (Allocation allocation : transaction.before().allocationsOn(node)) {
            if (!allocation.clientStatus().hasEnded()) lose(transaction, allocation, jobs);
        }
        Evaluations.wake(transaction, jobs, Evaluation.Trigger.NODE_UPDATE, node);
    }

    private static void lose(Transaction transaction, Allocation allocation, Set<JobKey> inNeed) {
        if (!allocation.isLive()) {
            transaction.instruct(lost(transaction, allocation));
            return;
        }
        inNeed.add(allocation.jobKey());
        transaction.instruct(
                lost(transaction, allocation).withIntent(allocation.intent().ending(DesiredStatus.STOP, LOST)));
    }

    static Allocation lost(Transaction transaction, Allocation allocation) {
        Allocation lost = allocation.withReport(allocation
                .report()
                .with()
                .status(ClientStatus.LOST)
                .description("")
                .build());
        return allocation.group().disconnect() == null ? lost : marked(transaction, lost, ClientStatus.LOST);
    }

    /** Sends a node that is back its unknown allocations, which it answers with a report on each. */
    static void askAfterUnknown(Transaction transaction, Id node) {
        transaction.before().allocationsOn(node).stream()
                .filter(Allocation::isUnknown)
                .forEach(transaction::instruct);
    }

    /** An unknown allocation has been reported on, so the replacement that waits for its time is called off. */
    static Allocation reconnected(Transaction transaction, Allocation reported) {
        Id id = reported.lineage().followupEvalId();
        Evaluation followup = id == null ? null : transaction.evaluations().get(id);
        if (followup != null && followup.isOpen()) {
            transaction.save(followup.with()
                    .status(Evaluation.Status.CANCELED)
                    .statusDescription("allocs reconnected")
                    .build());
        }
        return marked(transaction, reported, reported.clientStatus())
                .withLineage(reported.lineage().withFollowupEvalId(null));
    }

    private static Allocation marked(Transaction transaction, Allocation allocation, ClientStatus status) {
        List<StatusChange> changes = new ArrayList<>(allocation.outages());
        changes.add(new StatusChange(status, transaction.now()));
        if (changes.size() > CHANGES_KEPT) changes.removeFirst();
        return allocation.withOutages(List.copyOf(changes));
    }
}
