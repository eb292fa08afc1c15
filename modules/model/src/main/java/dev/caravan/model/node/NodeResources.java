package dev.caravan.model.node;

import java.util.List;

/** All that a machine has, before anything is reserved. */
public record NodeResources(
        Cpu cpu, Memory memory, Disk disk, List<Network> nodeNetworks, int minDynamicPort, int maxDynamicPort) {

    /**
     * @param cpuShares all cores together, in MHz
     * @param reservableCpuCores the cores that a task may have to itself
     */
    public record Cpu(long cpuShares, int totalCpuCores, List<Integer> reservableCpuCores) {}

    public record Memory(long memoryMb) {}

    public record Disk(long diskMb) {}

    /** @param mode "host" for an interface; "bridge" or "cni/NAME" says that the node offers that mode */
    public record Network(String mode, String device, String macAddress, int speed, List<Address> addresses) {}

    /**
     * One address under one name. An address that is in several host networks is listed once for each.
     *
     * @param alias the host network's name, or "default"
     * @param family "ipv4" or "ipv6"; ports are given in the family of the alias's first address
     * @param reservedPorts the host network's own, as in "22,80-90"
     */
    public record Address(String alias, String address, String family, String gateway, String reservedPorts) {}
}
