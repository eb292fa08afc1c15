package dev.caravan.model.node;

import java.util.List;

/** What a node keeps for the machine's own use. */
public record ReservedResources(Cpu cpu, NodeResources.Memory memory, NodeResources.Disk disk, Networks networks) {
    public static final ReservedResources NONE = new ReservedResources(
            new Cpu(0, List.of()), new NodeResources.Memory(0), new NodeResources.Disk(0), new Networks(""));

    public record Cpu(long cpuShares, List<Integer> reservedCpuCores) {}

    /** @param reservedHostPorts reserved on every address, as in "22,80-90" */
    public record Networks(String reservedHostPorts) {}
}
