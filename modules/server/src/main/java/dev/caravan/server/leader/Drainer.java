package dev.caravan.server.leader;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.DrainStrategy;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.State;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.MoveCommand;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Empties draining nodes: services at the pace of their migrate blocks, batch work by letting it finish, and system jobs
 * once all else has exited. At the deadline it stops whatever is left. The {@link Mover} sees a surge through.
 */
final class Drainer implements Duty {
    private static final Duration PACE = Duration.ofMillis(100);

    private final Set<Id> draining = new TreeSet<>();
    private final Alarm alarm = new Alarm(PACE);

    Drainer(State state) {
        state.nodes().all().filter(Node::drain).forEach(node -> draining.add(node.id()));
    }

    @Override
    public void follow(State state, Changes changes) {
        for (Change<Node> change : changes.nodes()) {
            draining.remove(change.latest().id());
            if (change.after() != null && change.latest().drain())
                draining.add(change.latest().id());
        }
        boolean mayMatter = !changes.nodes().isEmpty()
                || !changes.allocations().isEmpty()
                || !changes.jobs().isEmpty();
        if (mayMatter && !draining.isEmpty()) alarm.ringSoon();
    }

    @Override
    public Instant run(Leader leader, Instant now) {
        if (!alarm.rings(now)) return alarm.next();
        State state = leader.state();
        List<Allocation> moving = new ArrayList<>();
        List<Id> drained = new ArrayList<>();
        MigratePace pace = new MigratePace(state);
        for (Id node : draining) {
            DrainStrategy strategy = requireNonNull(state.nodes().at(node).drainStrategy());
            List<Allocation> left = state.allocationsOn(node).stream()
                    .filter(allocation -> !allocation.clientStatus().hasEnded())
                    .filter(allocation -> !(strategy.ignoreSystemJobs() && isSystem(allocation)))
                    .toList();
            List<Allocation> staying = left.stream().filter(Drainer::isStaying).toList();
            Instant deadline = requireNonNullElse(strategy.forceDeadline(), Instant.MAX);
            boolean overdue = !deadline.isAfter(now);
            if (overdue || left.isEmpty()) drained.add(node);
            if (!overdue) alarm.ringBy(deadline);
            if (overdue || left.stream().allMatch(Drainer::isSystem)) {
                moving.addAll(staying);
                continue;
            }
            for (Allocation allocation : staying) {
                if (allocation.job().jobType() != JobType.SERVICE) continue;
                if (allocation.isUnknown()) {
                    // The pace protects what is known to serve.
                    moving.add(allocation);
                    continue;
                }
                if (!allocation.intent().surge()) pace.offer(allocation);
            }
        }
        List<Id> surging = new ArrayList<>();
        for (Allocation due : pace.due(moving)) {
            if (pace.surges(due)) {
                surging.add(due.id());
            } else {
                moving.add(due);
            }
        }
        if (!surging.isEmpty()) leader.propose(new MoveCommand.SurgeAllocations(surging));
        if (!moving.isEmpty()) {
            leader.propose(new AllocationCommand.DrainAllocations(
                    moving.stream().map(Allocation::id).toList()));
        }
        for (Id node : drained)
            leader.propose(new NodeCommand.EndDrain(node, LastDrain.Status.COMPLETE, false, Map.of()));
        return alarm.next();
    }

    private static boolean isStaying(Allocation allocation) {
        return allocation.isLive() && !allocation.intent().migrate();
    }

    private static boolean isSystem(Allocation allocation) {
        return allocation.job().jobType() == JobType.SYSTEM;
    }
}
