package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.state.command.NodeCommand;
import dev.caravan.state.command.VolumeCommand;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PreferenceTest {
    private static Map<String, Long> perNode(List<Allocation> allocations) {
        return allocations.stream().collect(Collectors.groupingBy(Allocation::nodeName, Collectors.counting()));
    }

    @Test
    void jobsThatNeedOnlyMemoryFillOneNodeBeforeTheNext() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(3);
        for (int i = 0; i < 4; i++) cluster.run(service("job" + i).size(10, 250));
        assertThat(perNode(cluster.state().allocations().all().toList())).containsOnly(Map.entry("n0", 4L));
    }

    @Test
    void copiesOfOneGroupGoToDifferentNodes() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(3);
        cluster.run(service("web").count(6));
        assertThat(perNode(cluster.live("web")).values()).containsExactly(2L, 2L, 2L);
    }

    @Test
    void spreadFollowsItsTargets() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(2);
        String targets = block("target \"r0\"", "percent = 80") + ";" + block("target \"r1\"", "percent = 20");
        cluster.run(service("web")
                .count(10)
                .size(10, 10)
                .inGroup(block("spread", "attribute = \"${meta.rack}\";" + targets)));
        assertThat(perNode(cluster.live("web"))).containsOnly(Map.entry("n0", 8L), Map.entry("n1", 2L));
    }

    @Test
    void affinityAttractsUntilTheNodeIsFull() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(2);
        cluster.run(service("web")
                .count(3)
                .size(400, 400)
                .inGroup(block("affinity", "attribute = \"${meta.rack}\"; value = \"r1\"")));
        assertThat(perNode(cluster.live("web"))).containsOnly(Map.entry("n0", 1L), Map.entry("n1", 2L));
    }

    @Test
    void failureCountsTheNodesThatEachReasonRulesOut() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(5);
        cluster.run(service("big")
                .count(3)
                .size(1001, 100)
                .inJob(block("constraint", "attribute = \"${meta.rack}\"; value = \"r1\"")));
        AllocMetric reasons = cluster.state()
                .evaluationsOf(SimulatedCluster.key("big"))
                .getFirst()
                .failedGroups()
                .get("g");
        assertThat(reasons.constraintFiltered()).containsOnly(Map.entry("${meta.rack} = r1", 3));
        assertThat(reasons.dimensionExhausted()).containsOnly(Map.entry("cpu", 2));
        assertThat(reasons.coalescedFailures()).isEqualTo(2);
    }

    @Test
    void preemptionTakesTheLeastImportantAndNoMoreThanItNeeds() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(1);
        cluster.run(service("useless").size(10, 10).inJob("priority = 10"));
        cluster.run(service("low").count(3).size(10, 200).inJob("priority = 20"));
        cluster.run(service("middle").size(10, 390).inJob("priority = 30"));
        cluster.run(job("system", "urgent").size(10, 400).inJob("priority = 90"));
        assertThat(cluster.state().allocations().all().filter(each -> each.desiredStatus() == DesiredStatus.EVICT))
                .extracting(each -> each.job().id())
                .containsExactly("low", "low");
    }

    @Test
    void portsReservedTwiceOverAreSimplyReserved() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(1);
        NodeProfile node = cluster.nodes.getFirst().profile;
        var addresses = List.of(
                new NodeResources.Address("default", "127.0.0.1", "ipv4", "", "22,20000-20003"),
                new NodeResources.Address("other", "127.0.0.1", "ipv4", "", "22,20003-20006"));
        NodeResources has = node.nodeResources();
        var networks = List.of(new NodeResources.Network("host", "lo", "", 0, addresses));
        cluster.submit(new NodeCommand.RegisterNode(node.withNodeResources(
                new NodeResources(has.cpu(), has.memory(), has.disk(), networks, 20_000, 20_007))));
        cluster.run(service("web").count(2).serving(""));
        assertThat(cluster.live("web"))
                .extracting(each -> each.resources().ports().getFirst().value())
                .containsExactly(20_007);
    }

    @Test
    void jobWhosePriorityWasRaisedIsNotEvictedByItsOldOne() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(1);
        cluster.run(service("web").size(10, 600).inJob("priority = 20"));
        cluster.advanceSeconds(5);
        cluster.run(service("web")
                .release("v2")
                .size(10, 600)
                .inJob("priority = 80")
                .update("canary = 1"));
        cluster.run(job("system", "logs").size(10, 600).inJob("priority = 50"));
        assertThat(cluster.liveVersions("web")).containsExactly(0L);
        assertThat(cluster.all("logs")).isEmpty();
    }

    @Test
    void eachAllocationGoesToTheVolumeOfItsIndex() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(3);
        for (int index = 0; index < 2; index++) {
            var volume = new NodeProfile.HostVolume("data[" + index + "]", "/data", false);
            cluster.submit(new NodeCommand.RegisterNode(
                    cluster.nodes.get(2 - index).profile.withHostVolumes(Map.of(volume.name(), volume))));
        }
        cluster.run(service("db")
                .count(3)
                .inGroup(block("volume \"v\"", "type = \"host\"; source = \"data\"; per_alloc = true")));
        assertThat(cluster.live("db"))
                .extracting(each -> each.index() + each.nodeName())
                .containsExactlyInAnyOrder("0n2", "1n1");
    }

    @Test
    void volumeKeepsItsAccessModeThoughAGroupNamesNone() {
        Map<String, Integer> writersAdmitted = Map.of("reader-only", 0, "single-writer", 1, "multi-writer", 2);
        writersAdmitted.forEach((mode, admitted) -> {
            SimulatedCluster cluster = SimulatedCluster.withNodes(1);
            NodeProfile node = cluster.nodes.getFirst().profile;
            Id id = Id.hashOf(mode);
            cluster.submit(new VolumeCommand.PutVolume(JsonCodec.read(DynamicVolume.class, "{}")
                    .with()
                    .id(id)
                    .namespace("default")
                    .name("data")
                    .nodeId(node.id())
                    .requestedCapabilities(List.of(new DynamicVolume.Capability("single-node-" + mode, "file-system")))
                    .build()));
            cluster.submit(new NodeCommand.RegisterNode(
                    node.withHostVolumes(Map.of("data", new NodeProfile.HostVolume("data", "/data", false, id)))));
            for (String name : List.of("a", "b"))
                cluster.run(service(name).inGroup(block("volume \"v\"", "type = \"host\"; source = \"data\"")));
            assertThat(cluster.state().allocations().size()).as(mode).isEqualTo(admitted);
        });
    }
}
