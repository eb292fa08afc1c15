package dev.caravan.server.simulation;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NodeProfileBuilder;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.node.ReservedResources;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.state.State;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A node that moves each allocation one step on whenever it is asked. A release whose name begins with "crash" fails once
 * started, one with "hang" never becomes healthy or ends, and batch work otherwise completes.
 */
final class SimulatedNode {
    NodeProfile profile;
    boolean connected = true;

    /** What it last said of each allocation, which it still knows when the servers do not. */
    private final Map<Id, AllocReport> said = new HashMap<>();

    SimulatedNode(int number, long cpuMhz, long memoryMb, Map<String, String> meta) {
        String address = "127.1.0." + number;
        var network = new NodeResources.Network(
                "host", "lo", "", 0, List.of(new NodeResources.Address("default", address, "ipv4", "", "")));
        profile = NodeProfileBuilder.builder()
                .id(Id.hashOf("node" + number))
                .name("n" + number)
                .datacenter("dc1")
                .nodeClass("")
                .nodePool(NodePool.DEFAULT)
                .httpAddr(address + ":4646")
                .attributes(Map.of("nomad.service_discovery", "true"))
                .meta(meta)
                .drivers(Map.of("raw_exec", new DriverInfo(Map.of(), true, true, "", null)))
                .nodeResources(new NodeResources(
                        new NodeResources.Cpu(cpuMhz, 1, List.of()),
                        new NodeResources.Memory(memoryMb),
                        new NodeResources.Disk(100_000),
                        List.of(network),
                        20_000,
                        20_007))
                .reservedResources(ReservedResources.NONE)
                .hostNetworks(Map.of())
                .hostVolumes(Map.of())
                .build();
    }

    Id id() {
        return profile.id();
    }

    Map<Id, AllocReport> reports(State state, Instant now) {
        Map<Id, AllocReport> reports = new TreeMap<>();
        for (Allocation allocation : state.allocationsOn(id())) {
            if (allocation.clientStatus().hasEnded()) continue;
            AllocReport next = allocation.isUnknown()
                    ? said.getOrDefault(allocation.id(), AllocReport.PENDING)
                    : next(allocation, now);
            said.put(allocation.id(), next);
            if (!next.equals(allocation.report())) reports.put(allocation.id(), next);
        }
        return reports;
    }

    private static AllocReport next(Allocation allocation, Instant now) {
        String release = (String) allocation.group().tasks().getFirst().config().get("command");
        AllocReport report = allocation.report();
        // Services stay in every report, as if the node were slow to withdraw them.
        if (!allocation.isLive()) return report.withStatus(ClientStatus.COMPLETE);
        if (report.status() == ClientStatus.PENDING)
            return report.withStatus(ClientStatus.RUNNING)
                    .withServices(services(allocation))
                    .withTaskStates(started(now));
        if (release.startsWith("crash")) return failed(allocation, now);
        if (release.startsWith("hang")) return report;
        if (allocation.job().jobType().isBatch()) return report.withStatus(ClientStatus.COMPLETE);
        return allocation.isHealthy()
                ? report
                : report.withHealth(new AllocReport.Health(allocation.deploymentId(), true, now));
    }

    static Map<String, TaskState> started(Instant when) {
        return Map.of("t", new TaskState(TaskState.Phase.RUNNING, false, 0, null, when, null, List.of()));
    }

    static AllocReport failed(Allocation allocation, Instant now) {
        var task = new TaskState(TaskState.Phase.DEAD, true, 0, null, null, now, List.of());
        return allocation.report().withStatus(ClientStatus.FAILED).withTaskStates(Map.of("t", task));
    }

    static List<ServiceInstance> services(Allocation allocation) {
        return allocation.group().services().stream()
                .map(service -> {
                    AllocatedPort port = allocation.resources().ports().getFirst();
                    return new ServiceInstance(
                            allocation.id() + "-web", service.name(), List.of(), port.hostIp(), port.value());
                })
                .toList();
    }
}
