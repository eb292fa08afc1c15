package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Job;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** What a blocked job waits for, in a form that is quick to hold against the nodes that have gained room. */
public final class Shortage {
    private record Need(Requirements requirements, Demand demand) {}

    private final List<Need> needs;

    /** @param versions those of the job that may be placed */
    public Shortage(Collection<Job> versions, Set<String> groups) {
        needs = versions.stream()
                .flatMap(job -> job.taskGroups().stream()
                        .filter(group -> groups.contains(group.name()))
                        .map(group -> new Need(Requirements.of(job, group), new Demand(group, false))))
                .toList();
    }

    /**
     * False only if planning again is sure to be in vain.
     *
     * @param roomIsEnough the job only adds allocations; one that evicts or replaces can use a node that is full
     */
    public boolean mayEndOn(BitSet slots, Ledger ledger, boolean roomIsEnough) {
        for (Need need : needs) {
            BitSet suited = null;
            for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
                if (roomIsEnough && !ledger.hasRoom(slot, need.demand())) continue;
                if (suited == null) suited = need.requirements().metBy(ledger);
                if (suited.get(slot)) return true;
            }
        }
        return false;
    }
}
