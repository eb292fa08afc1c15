package dev.caravan.scheduler;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.Rebalance;
import dev.caravan.scheduler.placement.GroupPlacer;
import dev.caravan.scheduler.placement.Ledger;
import dev.caravan.scheduler.placement.Planning;
import dev.caravan.state.Moves;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Finds the allocations that a job's spreads and affinities would rather have elsewhere. Packing alone moves nothing, and
 * nothing is evicted. It has a ledger of its own, so it runs on any thread.
 */
public final class Rebalancing {
    private Rebalancing() {}

    /** @throws Refusal if the job is in no state to be rebalanced */
    public static Rebalance of(State state, StoredJob stored) {
        Job job = stored.job();
        List<Allocation> allocations = state.allocationsOf(job.key());
        Moves.objectionToRebalancing(state, stored)
                .or(() -> allocations.stream()
                        .filter(each -> each.isLive()
                                && (each.intent().surge() || each.intent().migrate()))
                        .findFirst()
                        .map(each -> "its allocation " + each.id().shortForm() + " is still moving"))
                .ifPresent(objection -> {
                    throw Refusal.invalid("job \"%s\" cannot be rebalanced: %s".formatted(job.id(), objection));
                });
        Planning planning = new Planning(state, new Ledger(state), new SplittableRandom(0), job, allocations);
        List<Rebalance.Move> moves = new ArrayList<>();
        for (TaskGroup group : job.taskGroups()) {
            if (isTiedDown(group)) continue;
            List<Allocation> movable = allocations.stream()
                    .filter(each ->
                            each.taskGroup().equals(group.name()) && each.spec().isSameVersionAs(stored.spec()))
                    .filter(each -> each.isLive() && !each.isUnknown() && !each.isSuperseded())
                    .toList();
            addMoves(state, planning.placerFor(job, group), movable, moves);
        }
        return new Rebalance(List.copyOf(moves));
    }

    /** Its data would stay behind. */
    private static boolean isTiedDown(TaskGroup group) {
        return (group.ephemeralDisk().sticky() && !group.ephemeralDisk().migrate())
                || group.volumes().values().stream().anyMatch(volume -> volume.sticky() || volume.perAlloc());
    }

    /** The worst placed go first, which takes the fewest moves. One move can open the way for another. */
    private static void addMoves(
            State state, GroupPlacer placer, List<Allocation> movable, List<Rebalance.Move> moves) {
        List<Allocation> staying = movable;
        for (int before = -1; before != moves.size(); ) {
            before = moves.size();
            List<Allocation> worstFirst = staying.stream()
                    .sorted(Comparator.comparingDouble(each -> placer.preferenceFor(each.nodeId())))
                    .toList();
            staying = new ArrayList<>();
            for (Allocation each : worstFirst) {
                Id target = placer.moveIfBetter(each);
                if (target == null) {
                    staying.add(each);
                } else {
                    String name = state.nodes().at(target).profile().name();
                    moves.add(new Rebalance.Move(each.id(), each.name(), each.nodeId(), each.nodeName(), target, name));
                }
            }
        }
    }
}
