package dev.caravan.scheduler.placement;

import dev.caravan.model.Id;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.node.NumberRanges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A node's profile, with what placing needs from it worked out once. */
final class Host {
    private final NodeProfile profile;
    private final long revision;
    private final Map<String, List<String>> addressesByAlias = new HashMap<>();
    private final Map<String, BitSet> reservedPorts = new HashMap<>();

    Host(NodeProfile profile, long revision) {
        this.profile = profile;
        this.revision = revision;
        Map<String, String> families = new HashMap<>();
        String reservedEverywhere = profile.reservedResources().networks().reservedHostPorts();
        for (NodeResources.Network network : profile.nodeResources().nodeNetworks()) {
            for (NodeResources.Address address : network.addresses()) {
                // A set for each address, so that overlapping reservations merge.
                reservedPorts
                        .computeIfAbsent(address.address(), _ -> NumberRanges.parse(reservedEverywhere))
                        .or(NumberRanges.parse(address.reservedPorts()));
                // A task that listens on every address has its port in both families, so only one is handed out.
                if (families.computeIfAbsent(address.alias(), _ -> address.family())
                        .equals(address.family())) {
                    addressesByAlias
                            .computeIfAbsent(address.alias(), _ -> new ArrayList<>())
                            .add(address.address());
                }
            }
        }
    }

    Id id() {
        return profile.id();
    }

    NodeProfile profile() {
        return profile;
    }

    /** The ledger's when this profile arrived. */
    long revision() {
        return revision;
    }

    /** How many allocations it takes at most. */
    int seats() {
        return profile.nodeMaxAllocs() > 0 ? profile.nodeMaxAllocs() : Integer.MAX_VALUE;
    }

    List<String> addresses(String hostNetwork) {
        return addressesByAlias.getOrDefault(hostNetwork, List.of());
    }

    boolean isReserved(String address, int port) {
        BitSet reserved = reservedPorts.get(address);
        return reserved != null && reserved.get(port);
    }

    /** The cores that tasks may have to themselves. */
    List<Integer> cores() {
        List<Integer> cores = new ArrayList<>(profile.nodeResources().cpu().reservableCpuCores());
        cores.removeAll(profile.reservedResources().cpu().reservedCpuCores());
        return cores;
    }

    long mhzPerCore() {
        NodeResources.Cpu cpu = profile.nodeResources().cpu();
        return cpu.cpuShares() / Math.max(1, cpu.totalCpuCores());
    }
}
