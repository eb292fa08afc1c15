package dev.caravan.server.leader;

import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.Feature;
import dev.caravan.state.State;
import dev.caravan.state.command.AllocationCommand;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Gives out the turns of {@code change_max_parallel}. Who has one is in the state, so a new leader goes on from there. */
final class TurnKeeper implements Duty {
    /** The jobs in which an allocation may be waiting. */
    private final Set<JobKey> asking = new HashSet<>();

    private final Set<JobKey> due = new TreeSet<>();

    TurnKeeper(State state) {
        state.allocations().all().forEach(this::note);
    }

    @Override
    public void follow(State state, Changes changes) {
        for (Change<Allocation> change : changes.allocations()) note(change.latest());
        if (asking.isEmpty()) return;
        for (Change<Evaluation> change : changes.evaluations())
            touch(change.latest().jobKey());
    }

    private void note(Allocation allocation) {
        if (allocation.awaitsRestartTurn()) asking.add(allocation.jobKey());
        if (!asking.isEmpty()) touch(allocation.jobKey());
    }

    private void touch(JobKey job) {
        if (asking.contains(job)) due.add(job);
    }

    @Override
    public Instant run(Leader leader, Instant now) {
        if (due.isEmpty() || !Feature.RESTART_TURNS.isOnIn(leader.state())) return Instant.MAX;
        for (JobKey job : List.copyOf(due)) {
            leader.propose(new AllocationCommand.GrantRestartTurns(job));
            due.remove(job);
            if (leader.state().allocationsOf(job).stream().noneMatch(Allocation::awaitsRestartTurn)) asking.remove(job);
        }
        return Instant.MAX;
    }
}
