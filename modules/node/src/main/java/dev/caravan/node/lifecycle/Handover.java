package dev.caravan.node.lifecycle;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** The scheduler hands on what an allocation holds as soon as it is told to stop. This says when the heir must wait. */
public final class Handover {
    private Handover() {}

    /**
     * @param stopping those that were told to stop and have not ended
     * @param freeMemoryMb what the node has left, with the stopping ones still counted
     */
    public static boolean mustWait(Allocation heir, Collection<Allocation> stopping, long freeMemoryMb) {
        if (stopping.isEmpty()) return false;
        return heir.resources().memoryMb() > freeMemoryMb
                || stopping.stream().anyMatch(holder -> isInTheWay(holder, heir));
    }

    private static boolean isInTheWay(Allocation holder, Allocation heir) {
        return holder.id().equals(heir.lineage().previous())
                || heir.lineage().preempted().contains(holder.id())
                || !Collections.disjoint(ports(holder), ports(heir))
                || !Collections.disjoint(cores(holder), cores(heir));
    }

    /** Whatever the address, since tasks often listen on all of them. */
    private static List<Integer> ports(Allocation allocation) {
        return allocation.resources().ports().stream()
                .filter(port -> !port.ignoreCollision())
                .map(AllocatedPort::value)
                .toList();
    }

    private static List<Integer> cores(Allocation allocation) {
        return allocation.resources().tasks().values().stream()
                .flatMap(share -> share.cores().stream())
                .toList();
    }
}
