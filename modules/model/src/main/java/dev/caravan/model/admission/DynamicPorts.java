package dev.caravan.model.admission;

import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.schema.Defaults;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Adds ports that are the same inside a group's network as outside. */
final class DynamicPorts {
    private DynamicPorts() {}

    /** A label that the group already has is left alone, and so is a group with no network. */
    static TaskGroup addTo(TaskGroup group, List<String> labels) {
        if (group.networks().isEmpty() || labels.isEmpty()) {
            return group;
        }
        Set<String> taken =
                new HashSet<>(group.ports().stream().map(Port::label).toList());
        List<Network> networks = new ArrayList<>(group.networks());
        List<Port> ports = new ArrayList<>(networks.getFirst().dynamicPorts());
        for (String label : labels) {
            if (taken.add(label)) {
                ports.add(Defaults.empty(Port.class).withLabel(label).withTo(-1));
            }
        }
        networks.set(0, networks.getFirst().withDynamicPorts(ports));
        return group.withNetworks(networks);
    }
}
