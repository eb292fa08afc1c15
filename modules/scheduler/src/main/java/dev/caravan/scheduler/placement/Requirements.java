package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Volume;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a group asks of a node, whatever else runs there.
 *
 * @param rules in the order in which failures are put down to them
 */
record Requirements(NodeRule pool, NodeRule datacenters, List<NodeRule> rules) {
    static Requirements of(Job job, TaskGroup group) {
        Set<NodeRule> rules = new LinkedHashSet<>();
        addConstraints(job.constraints(), rules);
        for (Task task : group.tasks()) rules.add(new NodeRule.HasDriver(task.driver()));
        addConstraints(group.constraints(), rules);
        for (Task task : group.tasks()) {
            addConstraints(task.constraints(), rules);
            addNetworks(task.resources().networks(), rules);
            if (!task.resources().devices().isEmpty()) rules.add(new NodeRule.Unmet("missing devices"));
        }
        addNetworks(group.networks(), rules);
        for (Volume volume : group.volumes().values()) {
            if (volume.perAlloc() && volume.typeKind() == Volume.Type.HOST) continue; // left to VolumeDemand
            rules.add(
                    switch (volume.typeKind()) {
                        case HOST -> new NodeRule.HasHostVolume(volume.source(), !volume.readOnly());
                        case CSI -> new NodeRule.Unmet("missing CSI Volume " + volume.source());
                    });
        }
        return new Requirements(
                new NodeRule.InPool(job.nodePool()), new NodeRule.InDatacenters(job.datacenters()), List.copyOf(rules));
    }

    private static void addConstraints(List<Constraint> constraints, Set<NodeRule> rules) {
        for (Constraint constraint : constraints) {
            if (!constraint.operator().isDistinct()) rules.add(new NodeRule.Compares(constraint));
        }
    }

    private static void addNetworks(List<Network> networks, Set<NodeRule> rules) {
        for (Network network : networks) {
            if (!network.usesHostNetwork() && !network.mode().equals("none")) {
                rules.add(new NodeRule.HasNetworkMode(network.mode()));
            }
            for (Port port : network.ports()) rules.add(new NodeRule.HasHostNetwork(port.hostNetwork(), port.label()));
        }
    }

    /** The slots of all nodes that meet them, whether or not they take work now. */
    BitSet metBy(Ledger ledger) {
        BitSet slots = (BitSet) ledger.meeting(pool).clone();
        slots.and(ledger.meeting(datacenters));
        for (NodeRule rule : rules) slots.and(ledger.meeting(rule));
        return slots;
    }
}
