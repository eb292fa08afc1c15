package dev.caravan.model.node;

import dev.caravan.model.codec.Computed;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.Vestigial;
import java.util.List;
import java.util.stream.Stream;

/** All that a machine has, before anything is reserved. */
@Vestigial(nulls = "Devices")
public record NodeResources(
        Cpu cpu, Memory memory, Disk disk, List<Network> nodeNetworks, int minDynamicPort, int maxDynamicPort) {

    /** The older form of {@link #nodeNetworks}, with one entry for each address. */
    @Computed
    public List<FlatNetwork> networks() {
        return nodeNetworks.stream()
                .flatMap(network -> network.addresses.isEmpty()
                        ? Stream.of(new FlatNetwork(network.mode, "", "", "", 0))
                        : network.addresses.stream()
                                .map(each -> new FlatNetwork(
                                        network.mode,
                                        network.device,
                                        each.address + (each.address.contains(":") ? "/128" : "/32"),
                                        each.address,
                                        network.speed)))
                .distinct()
                .toList();
    }

    public record FlatNetwork(
            String mode,
            String device,
            @Json("CIDR") String cidr,
            String ip,
            @Json("MBits") int mbits) {}

    /**
     * @param cpuShares all cores together, in MHz
     * @param reservableCpuCores the cores that a task may have to itself
     */
    public record Cpu(long cpuShares, int totalCpuCores, List<Integer> reservableCpuCores) {
        public double mhzPerCore() {
            return (double) cpuShares / totalCpuCores;
        }
    }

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
