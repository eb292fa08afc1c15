package dev.caravan.scheduler.placement;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.state.State;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** The placing for one plan of one job. It books in the ledger as it goes, so each choice sees the earlier ones. */
public final class Planning {
    private final State state;
    private final Ledger ledger;
    private final RandomGenerator random;
    private final Job job;
    private final Occupancy occupancy = new Occupancy();
    private final Set<Id> released = new HashSet<>();

    /** @param allocations all that the job has */
    public Planning(State state, Ledger ledger, RandomGenerator random, Job job, List<Allocation> allocations) {
        this.state = state;
        this.ledger = ledger;
        this.random = random;
        this.job = job;
        for (Allocation allocation : allocations) {
            if (allocation.isLive()) occupancy.add(allocation.taskGroup(), ledger.slotOf(allocation.nodeId()), 1);
        }
    }

    /** Frees what an allocation holds, since the plan stops or evicts it. Returns its slot, or -1 if it held nothing. */
    public int release(Allocation allocation) {
        if (!allocation.isLive() || !released.add(allocation.id())) return -1;
        int slot = ledger.slotOf(allocation.nodeId());
        ledger.release(slot, allocation.resources());
        if (allocation.jobKey().equals(job.key())) occupancy.add(allocation.taskGroup(), slot, -1);
        return slot;
    }

    /** Takes back the release of one of the job's own. */
    void restore(Allocation allocation) {
        released.remove(allocation.id());
        book(allocation.taskGroup(), ledger.slotOf(allocation.nodeId()), allocation.resources());
    }

    void book(String group, int slot, AllocatedResources resources) {
        ledger.book(slot, resources);
        occupancy.add(group, slot, 1);
    }

    /**
     * Begins on one group. Finish with it before the next.
     *
     * @param version the job as the new allocations will run it, which may be older than the current one
     */
    public GroupPlacer placerFor(Job version, TaskGroup group) {
        return new GroupPlacer(this, version, group, new Neighbours(ledger, version, group, occupancy));
    }

    boolean hasReleased(Allocation allocation) {
        return released.contains(allocation.id());
    }

    State state() {
        return state;
    }

    Ledger ledger() {
        return ledger;
    }

    RandomGenerator random() {
        return random;
    }

    Job job() {
        return job;
    }
}
