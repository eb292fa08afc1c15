package dev.caravan.agent.simulate;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.Release;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.model.job.Task;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NodeProfileBuilder;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.node.ReservedResources;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.node.session.Session;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A node that says of each allocation that it runs and is healthy, and, once told to stop it, that it has. */
public final class PretendNode {
    private static final long DISK_MB = 1L << 20;
    private static final int FIRST_PORT = 20_000;
    private static final int LAST_PORT = 32_000;

    private PretendNode() {}

    /** The same number gives the same node, so a second run takes over the nodes of the first. */
    public static NodeProfile profile(int number, int racks, long cpuMhz, long memoryMb) {
        String name = "sim-" + number;
        // On loopback, so that nothing that follows the catalog is sent to another machine.
        String address = "127.%d.%d.%d".formatted(1 + (number >> 16), (number >> 8) & 0xff, number & 0xff);
        var network = new NodeResources.Network(
                "host", "lo", "", 1000, List.of(new NodeResources.Address("default", address, "ipv4", "", "")));
        return NodeProfileBuilder.builder()
                .id(Id.hashOf(name))
                .name(name)
                .datacenter("dc1")
                .nodeClass("")
                .nodePool(NodePool.DEFAULT)
                .httpAddr(address + ":4646")
                .attributes(FrozenMap.copyOf(Map.of(
                        "kernel.name", "linux",
                        "driver.raw_exec", "1",
                        "nomad.version", Release.NOMAD_VERSION,
                        "nomad.service_discovery", "true",
                        "unique.hostname", name)))
                .meta(Map.of("rack", "r" + number % racks))
                .drivers(Map.of("raw_exec", new DriverInfo(Map.of(), true, true, "Healthy", null)))
                .nodeResources(new NodeResources(
                        new NodeResources.Cpu(cpuMhz, 1, List.of()),
                        new NodeResources.Memory(memoryMb),
                        new NodeResources.Disk(DISK_MB),
                        List.of(network),
                        FIRST_PORT,
                        LAST_PORT))
                .reservedResources(ReservedResources.NONE)
                .hostNetworks(Map.of())
                .hostVolumes(Map.of())
                .build();
    }

    /** Anyone can work the secret out, as a second run must. */
    public static NodeCredentials credentials(String name, String introductionToken) {
        return new NodeCredentials("the pretend node " + name, introductionToken);
    }

    public static void answer(ServerMessage.Assignments assignments, Session session) {
        Instant now = Instant.now();
        for (Allocation allocation : assignments.allocations())
            reportOn(allocation, now).ifPresent(report -> session.report(allocation.id(), report));
    }

    /** What to say about an allocation as it was assigned, if that is news to the servers. */
    private static Optional<AllocReport> reportOn(Allocation allocation, Instant now) {
        if (allocation.clientStatus().hasEnded()) return Optional.empty();
        boolean runs = allocation.isLive();
        if (runs && allocation.clientStatus() == ClientStatus.RUNNING && allocation.isHealthy())
            return Optional.empty();
        TaskState state = new TaskState(
                runs ? TaskState.Phase.RUNNING : TaskState.Phase.DEAD,
                false,
                0,
                null,
                now,
                runs ? null : now,
                List.of());
        Map<String, TaskState> tasks =
                allocation.group().tasks().stream().collect(Collectors.toMap(Task::name, _ -> state));
        return Optional.of(new AllocReport(
                runs ? ClientStatus.RUNNING : ClientStatus.COMPLETE,
                runs ? "Tasks are running" : "All tasks have completed",
                FrozenMap.copyOf(tasks),
                runs ? new AllocReport.Health(allocation.deploymentId(), true, now) : null,
                List.of(),
                null));
    }
}
