package dev.caravan.scheduler.placement;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds nodes for the allocations of one group, one after another. */
public final class GroupPlacer {
    /**
     * @param pinned the only node that will do
     * @param preferred a node to take if it has room, as for a sticky disk
     * @param shunned nodes to take only if no other has room, as those on which it has failed
     * @param replaced an allocation that is stopped if this one is placed, and whose resources it may use
     */
    public record Request(
            int index,
            @Nullable Id pinned,
            @Nullable Id preferred,
            List<Id> shunned,
            @Nullable Allocation replaced) {}

    public record Spot(Id node, AllocatedResources resources, float score, List<Allocation> victims) {}

    /** Preferences that differ by less are equal. */
    private static final double ROUNDING = 1e-6;

    private final Planning planning;
    private final Ledger ledger;
    private final Job job;
    private final TaskGroup group;
    private final Neighbours neighbours;
    private final SchedulerConfiguration settings;
    private final Requirements requirements;
    private final Demand demand;
    private final BitSet candidates;
    private final Preemption preemption;
    private final VolumeDemand volumes;
    private @Nullable Ranking ranking;

    /** That of the allocation at hand or, when a failure is explained, of the last that found no node. */
    private int index;

    /** Every node was tried and none would do, so only an allocation that frees one is worth a try. */
    private boolean outOfRoom;

    GroupPlacer(Planning planning, Job job, TaskGroup group, Neighbours neighbours) {
        this.planning = planning;
        this.job = job;
        this.group = group;
        this.neighbours = neighbours;
        ledger = planning.ledger();
        settings = planning.state().schedulerSettingsFor(job.nodePool());
        requirements = Requirements.of(job, group);
        demand = new Demand(group, settings.memoryOversubscriptionEnabled());
        preemption = new Preemption(planning, demand);
        volumes = new VolumeDemand(planning.state(), job, group);
        candidates = requirements.metBy(ledger);
        candidates.and(ledger.takingWork());
    }

    public Optional<Spot> place(Request request) {
        int lastUnplaced = index;
        index = request.index();
        if (volumes.dependsOnIndex()) {
            ranking = null;
            outOfRoom = false;
        }
        Allocation replaced = request.replaced();
        int freed = replaced == null ? -1 : planning.release(replaced);
        if (freed >= 0) changed(freed, -1);
        Spot spot = request.pinned() != null ? takeOrEvict(ledger.slotOf(request.pinned())) : search(request, freed);
        if (spot == null && replaced != null && freed >= 0) putBack(replaced, freed);
        if (spot != null) index = lastUnplaced;
        return Optional.ofNullable(spot);
    }

    /** How the nodes were narrowed down, for allocations that were placed. */
    public AllocMetric metrics() {
        return new Explanation(ledger, job, requirements).metrics();
    }

    /** Why no node is left for one more, with exact counts. */
    public AllocMetric explainFailure() {
        return explainFailure(candidates.stream());
    }

    /** Why these nodes cannot take one. */
    public AllocMetric explainFailure(List<Id> nodes) {
        return explainFailure(nodes.stream().mapToInt(ledger::slotOf));
    }

    /**
     * What keeps one more off each node of the cluster.
     *
     * @param pinned the only node that will do
     * @param replaced an allocation whose resources it may use
     */
    public List<Verdict> examine(@Nullable Id pinned, @Nullable Allocation replaced) {
        int freed = replaced == null ? -1 : planning.release(replaced);
        if (freed >= 0) changed(freed, -1);
        List<Verdict> verdicts =
                new Examination(planning, group, requirements, demand, this::objectionTo).ofEveryNode(pinned);
        if (replaced != null && freed >= 0) putBack(replaced, freed);
        return verdicts;
    }

    /** How much the affinities and spreads want one more on a node. */
    public double preferenceFor(Id node) {
        return ranking().preference(ledger.slotOf(node));
    }

    /** Moves a live allocation to the best node that has room, if that is wanted more than its own, and names it. */
    public @Nullable Id moveIfBetter(Allocation allocation) {
        int home = planning.release(allocation);
        changed(home, -1);
        Ranking nodes = ranking();
        double toBeat = nodes.preference(home) + ROUNDING;
        for (int slot = nodes.best(); slot != Ranking.NONE && nodes.preference(slot) > toBeat; slot = nodes.best()) {
            Spot spot = take(slot, List.of());
            if (spot != null) return spot.node();
            nodes.exclude(slot);
        }
        putBack(allocation, home);
        return null;
    }

    private void putBack(Allocation released, int slot) {
        planning.restore(released);
        changed(slot, 1);
    }

    private AllocMetric explainFailure(IntStream slots) {
        Explanation explanation = new Explanation(ledger, job, requirements);
        slots.forEach(slot -> {
            String objection = objectionTo(slot);
            if (objection != null) {
                explanation.filtered(slot, objection);
            } else if (fit(slot) instanceof Demand.Exhausted(String dimension)) {
                explanation.exhausted(slot, dimension);
            }
        });
        return explanation.metrics();
    }

    private @Nullable Spot search(Request request, int freed) {
        Spot spot = request.preferred() == null ? null : take(ledger.slotOf(request.preferred()), List.of());
        if (spot == null) spot = takeBestExcept(request.shunned());
        if (spot != null) return spot;
        if (outOfRoom) return freed < 0 ? null : takeOrEvict(freed);
        spot = evictAmong(candidates.stream());
        outOfRoom = spot == null;
        return spot;
    }

    private @Nullable Spot takeBestExcept(List<Id> shunned) {
        if (shunned.isEmpty()) return takeBest();
        int[] slots = shunned.stream()
                .mapToInt(ledger::slotOf)
                .filter(slot -> slot >= 0)
                .toArray();
        for (int slot : slots) ranking().exclude(slot);
        Spot spot = takeBest();
        for (int slot : slots) ranking().update(slot);
        return spot != null ? spot : takeBest();
    }

    private @Nullable Spot takeBest() {
        Ranking nodes = ranking();
        for (int slot = nodes.best(); slot != Ranking.NONE; slot = nodes.best()) {
            Spot spot = take(slot, List.of());
            if (spot != null) return spot;
            nodes.exclude(slot); // short of a port, a core or a volume, which the ranking does not see
        }
        return null;
    }

    private @Nullable Spot takeOrEvict(int slot) {
        Spot spot = take(slot, List.of());
        return spot != null ? spot : evictAmong(IntStream.of(slot));
    }

    private @Nullable Spot evictAmong(IntStream slots) {
        if (!settings.preemptionConfig().allows(job.jobType())) return null;
        Preemption.Eviction eviction =
                preemption.best(slots.filter(this::admits), neighbours).orElse(null);
        if (eviction == null) return null;
        eviction.victims().forEach(planning::release);
        return requireNonNull(take(eviction.slot(), eviction.victims()));
    }

    private @Nullable Spot take(int slot, List<Allocation> victims) {
        if (!admits(slot) || !(fit(slot) instanceof Demand.Fits(AllocatedResources resources))) return null;
        planning.book(group.name(), slot, resources);
        changed(slot, 1);
        float fullness = ledger.fullness(slot);
        boolean packs = settings.schedulerAlgorithm() == SchedulerConfiguration.Algorithm.BINPACK;
        return new Spot(ledger.host(slot).id(), resources, packs ? fullness : 1 - fullness, victims);
    }

    private boolean admits(int slot) {
        return slot >= 0 && candidates.get(slot) && objectionTo(slot) == null;
    }

    private @Nullable String objectionTo(int slot) {
        boolean hasVolumes =
                volumes.isMetOn(ledger.host(slot).profile(), index, neighbours.ownOn(slot), planning::hasReleased);
        return hasVolumes ? neighbours.objectionTo(slot) : NodeRule.MISSING_VOLUMES;
    }

    private Demand.Fit fit(int slot) {
        return demand.fit(ledger.host(slot), ledger.usage(slot), planning.random());
    }

    private void changed(int slot, int ownAllocations) {
        neighbours.add(slot, ownAllocations);
        preemption.nodeChanged(slot);
        if (ranking != null) ranking.update(slot);
    }

    private Ranking ranking() {
        if (ranking == null) {
            List<Affinity> affinities = new ArrayList<>(job.affinities());
            affinities.addAll(group.affinities());
            for (Task task : group.tasks()) affinities.addAll(task.affinities());
            Packing packing = ledger.packing(settings.schedulerAlgorithm());
            ranking = new Ranking(ledger, candidates, demand, packing, neighbours, affinities);
        }
        return ranking;
    }
}
