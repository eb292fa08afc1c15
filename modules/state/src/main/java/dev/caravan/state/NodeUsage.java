package dev.caravan.state;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.node.NodeProfile;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePSet;

/** What the live allocations on a node hold together. */
public record NodeUsage(
        long cpuMhz, long memoryMb, long diskMb, int allocations, TreePSet<HostPort> ports, TreePSet<Integer> cores) {
    public static final NodeUsage NONE = new NodeUsage(0, 0, 0, 0, TreePSet.empty(), TreePSet.empty());

    public record HostPort(String address, int port) implements Comparable<HostPort> {
        @Override
        public int compareTo(HostPort other) {
            return port != other.port ? Integer.compare(port, other.port) : address.compareTo(other.address);
        }
    }

    public NodeUsage plus(AllocatedResources resources) {
        return changed(resources, 1);
    }

    public NodeUsage minus(AllocatedResources resources) {
        return changed(resources, -1);
    }

    /** This usage with these resources too, or null if the node cannot take them. */
    public @Nullable NodeUsage plusIfItFits(AllocatedResources resources, NodeProfile node) {
        NodeUsage together = plus(resources);
        if (together.cpuMhz > node.usableCpuMhz()
                || together.memoryMb > node.usableMemoryMb()
                || together.diskMb > node.usableDiskMb()) return null;
        NodeUsage alone = ports.isEmpty() && cores.isEmpty() ? together : NONE.plus(resources);
        boolean collides = together.ports.size() != ports.size() + alone.ports.size()
                || together.cores.size() != cores.size() + alone.cores.size();
        return collides ? null : together;
    }

    private NodeUsage changed(AllocatedResources resources, int sign) {
        TreePSet<HostPort> newPorts = ports;
        for (AllocatedPort port : resources.ports()) {
            if (port.ignoreCollision()) continue;
            HostPort booked = new HostPort(port.hostIp(), port.value());
            newPorts = sign > 0 ? newPorts.plus(booked) : newPorts.minus(booked);
        }
        TreePSet<Integer> newCores = cores;
        for (AllocatedResources.TaskShare task : resources.tasks().values()) {
            for (int core : task.cores()) newCores = sign > 0 ? newCores.plus(core) : newCores.minus(core);
        }
        return new NodeUsage(
                cpuMhz + sign * resources.cpuMhz(),
                memoryMb + sign * resources.memoryMb(),
                diskMb + sign * resources.diskMb(),
                allocations + sign,
                newPorts,
                newCores);
    }
}
