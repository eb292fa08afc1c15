package dev.caravan.server.leader;

import dev.caravan.model.JobKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.DispatchQueues;
import dev.caravan.state.State;
import dev.caravan.state.command.JobCommand;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Starts the children that wait under {@code max_running}, as others finish or the limit rises. */
final class QueueKeeper implements Duty {
    /** Lets the leader get on with other work when a long queue is let go at once. */
    private static final int STARTS_PER_RUN = 500;

    private final Set<JobKey> due;

    QueueKeeper(State state) {
        due = new TreeSet<>(state.indexes().queues().byParent().keySet());
    }

    @Override
    public void follow(State state, Changes changes) {
        DispatchQueues queues = state.indexes().queues();
        if (queues.byParent().isEmpty()) return;
        for (Change<StoredJob> change : changes.jobs()) {
            Job job = change.latest().job();
            JobKey parent = job.dispatched() ? job.parentKey() : job.key();
            if (queues.length(parent) > 0) due.add(parent);
        }
    }

    @Override
    public Instant run(Leader leader, Instant now) {
        if (due.isEmpty()) return Instant.MAX;
        for (JobKey parent : List.copyOf(due)) {
            var start = new JobCommand.StartQueuedJob(parent);
            for (int started = 0; started < STARTS_PER_RUN && due.contains(parent); started++) {
                if (!leader.propose(start).changedAnything()) due.remove(parent);
            }
        }
        return due.isEmpty() ? Instant.MAX : now;
    }
}
