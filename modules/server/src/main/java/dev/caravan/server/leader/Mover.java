package dev.caravan.server.leader;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.node.Node;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.Moves;
import dev.caravan.state.State;
import dev.caravan.state.command.MoveCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Sees moves through: begins those of a rebalance at the pace of {@code migrate}, stops an allocation that surges once its
 * successor is healthy, and calls off what should no longer move.
 */
final class Mover implements Duty {
    private static final Duration PACE = Duration.ofMillis(100);

    /** Those that may have an allocation that awaits a move. */
    private final Set<JobKey> jobs = new TreeSet<>();

    private final Alarm alarm = new Alarm(PACE);

    Mover(State state) {
        state.allocations().all().filter(Mover::awaitsMove).forEach(allocation -> jobs.add(allocation.jobKey()));
    }

    @Override
    public void follow(State state, Changes changes) {
        for (Change<Allocation> change : changes.allocations()) {
            if (awaitsMove(change.latest())) jobs.add(change.latest().jobKey());
        }
        if (!jobs.isEmpty()) alarm.ringSoon();
    }

    @Override
    public Instant run(Leader leader, Instant now) {
        if (!alarm.rings(now)) return alarm.next();
        for (JobKey job : List.copyOf(jobs)) look(leader, job);
        return alarm.next();
    }

    private void look(Leader leader, JobKey job) {
        State state = leader.state();
        StoredJob stored = state.jobs().get(job);
        List<Allocation> all = state.allocationsOf(job);
        List<Allocation> awaiting = all.stream().filter(Mover::awaitsMove).toList();
        if (awaiting.isEmpty()) jobs.remove(job);
        if (stored == null || awaiting.isEmpty()) return;
        boolean rebalances = Moves.objectionToRebalancing(state, stored).isEmpty();
        List<Id> calledOff = new ArrayList<>();
        List<Id> stopping = new ArrayList<>();
        List<Id> surging = new ArrayList<>();
        MigratePace pace = new MigratePace(state);
        for (Allocation each : awaiting) {
            Allocation successor =
                    each.intent().surge() ? Moves.successorOf(each, all).orElse(null) : null;
            if (successor != null && successor.isLive() && successor.isHealthy() && !successor.isUnknown()) {
                stopping.add(each.id());
            } else if (isInVain(state, each, successor, rebalances)) {
                calledOff.add(each.id());
            } else if (!each.intent().surge()) {
                pace.offer(each);
            }
        }
        for (Allocation each : pace.due(List.of())) (pace.surges(each) ? surging : stopping).add(each.id());
        if (!calledOff.isEmpty()) leader.propose(new MoveCommand.CallOffMoves(calledOff));
        if (!stopping.isEmpty()) leader.propose(new MoveCommand.MoveAllocations(stopping));
        if (!surging.isEmpty()) leader.propose(new MoveCommand.SurgeAllocations(surging));
    }

    /**
     * A rebalance gives way to any trouble. A drain does not: its allocation serves on until a successor is healthy,
     * the deadline comes or the drain is cancelled.
     */
    private static boolean isInVain(
            State state, Allocation allocation, @Nullable Allocation successor, boolean rebalances) {
        boolean isRebalanced = allocation.intent().moveTo() != null;
        boolean isDrained =
                state.nodes().find(allocation.nodeId()).filter(Node::drain).isPresent();
        if (successor != null) return (isRebalanced || !isDrained) && Moves.isAiling(successor);
        // With its successor gone, it takes its seat back. A drain then begins the move anew.
        if (allocation.intent().surge() && allocation.isSuperseded()) return true;
        return isRebalanced ? !rebalances || allocation.isUnknown() : !isDrained;
    }

    private static boolean awaitsMove(Allocation allocation) {
        return allocation.intent().awaitsMove() && allocation.isLive();
    }
}
