package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.Node;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.State;
import dev.caravan.state.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The steps in a node's life that several commands share. */
final class Nodes {
    private static final int EVENTS_KEPT = 10;

    private Nodes() {}

    /** The node with one more event. Its first, the registration, is always kept. */
    static Node noting(Transaction transaction, Node node, String subsystem, String message) {
        List<Node.Event> events = new ArrayList<>(node.events());
        events.add(new Node.Event(message, subsystem, Map.of(), transaction.now(), transaction.index()));
        if (events.size() > EVENTS_KEPT) events.remove(1);
        return node.withEvents(List.copyOf(events));
    }

    static boolean isReady(Transaction transaction, Id id) {
        Node node = transaction.nodes().get(id);
        return node != null && node.status() == Node.Status.READY;
    }

    static Node withStatus(Transaction transaction, Node node, Node.Status status) {
        return node.with()
                .status(status)
                .statusUpdatedAt(transaction.now().getEpochSecond())
                .build();
    }

    /**
     * The system and sysbatch jobs that might want this node, or want to leave it. A sysbatch job that has run and
     * ended stays ended.
     */
    static Set<JobKey> everyNodeJobs(State state, Node node) {
        Set<JobKey> jobs = new TreeSet<>();
        for (JobKey key : state.indexes().everyNodeJobs()) {
            StoredJob stored = state.jobs().at(key);
            Job job = stored.job();
            boolean hasRun = stored.status() == JobStatus.DEAD
                    && (!job.parentId().isEmpty()
                            || !state.indexes().of(key).allocations().isEmpty());
            if (!job.stop() && !job.isTemplate() && !hasRun && job.mayRunIn(node.profile())) jobs.add(key);
        }
        for (Allocation allocation : state.allocationsOn(node.id())) {
            if (allocation.isLive() && allocation.job().jobType().isSystem()) jobs.add(allocation.jobKey());
        }
        return jobs;
    }

    static void wakeEveryNodeJobs(Transaction transaction, Node node) {
        Evaluations.wake(
                transaction, everyNodeJobs(transaction.before(), node), Evaluation.Trigger.NODE_UPDATE, node.id());
    }
}
