package dev.caravan.scheduler.placement;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.state.Quotas;
import dev.caravan.state.State;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which nodes suit the groups of one version of a job, before any question of room. */
public final class Suitability {
    private final State state;
    private final Ledger ledger;
    private final Job job;
    private final Map<String, BitSet> byGroup = new HashMap<>();
    private final Map<List<Object>, Distribution> staying = new HashMap<>();

    public Suitability(State state, Ledger ledger, Job job) {
        this.state = state;
        this.ledger = ledger;
        this.job = job;
    }

    public static boolean meets(NodeProfile node, Constraint constraint) {
        return new NodeRule.Compares(constraint).compile().test(node);
    }

    /** Whether a node meets a group's constraints, whether or not it takes new work. */
    public boolean suits(TaskGroup group, Id node) {
        int slot = ledger.slotOf(node);
        return slot >= 0 && suited(group).get(slot);
    }

    /** Whether the job has moved it to a pool for which it must ask its quota, as only a new allocation does. */
    public boolean needsNewQuota(Allocation allocation) {
        return !allocation.job().nodePool().equals(job.nodePool()) && Quotas.limitsPools(state, job);
    }

    public boolean isReady(Id node) {
        return state.nodes()
                .find(node)
                .filter(found -> found.status() == Node.Status.READY)
                .isPresent();
    }

    /** The nodes that meet a group's constraints and take new work. */
    public List<Id> openTo(TaskGroup group) {
        BitSet slots = ledger.takingWork();
        slots.and(suited(group));
        return slots.stream().mapToObj(slot -> ledger.host(slot).id()).toList();
    }

    /**
     * Whether an allocation of a group may be on a node, beside those that were admitted by earlier calls. If so, it
     * counts against the distinct constraints from now on.
     */
    public boolean admit(TaskGroup group, Id node) {
        if (!suits(group, node)) return false;
        NodeProfile profile = ledger.host(ledger.slotOf(node)).profile();
        List<Distribution.Cell> cells = Separation.of(job, group).stream()
                .distinct()
                .map(rule -> staying.computeIfAbsent(
                                List.of(rule, rule.wholeJob() ? "" : group.name()),
                                _ -> Distribution.atMost(rule.limit(), rule.property()))
                        .cellOf(profile))
                .toList();
        if (cells.stream().anyMatch(cell -> cell.welcome() == Distribution.FORBIDDEN)) return false;
        cells.forEach(cell -> cell.count++);
        return true;
    }

    private BitSet suited(TaskGroup group) {
        return byGroup.computeIfAbsent(
                group.name(), _ -> Requirements.of(job, group).metBy(ledger));
    }
}
