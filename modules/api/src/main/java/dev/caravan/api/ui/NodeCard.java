package dev.caravan.api.ui;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.state.NodeUsage;
import dev.caravan.state.State;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A node as a row of the UI's lists, or a tile of its map.
 *
 * @param jobs the largest first
 */
record NodeCard(
        Id id,
        String name,
        String datacenter,
        String nodePool,
        String nodeClass,
        Health health,
        int allocations,
        @Inline Usage usage,
        List<Share> jobs) {
    enum Health {
        DOWN,
        DISCONNECTED,
        DRAINING,
        INELIGIBLE,
        INITIALIZING,
        READY;

        boolean needsAttention() {
            return compareTo(DRAINING) <= 0;
        }

        static Health of(Node node) {
            if (node.status() == Node.Status.DOWN) return DOWN;
            if (node.status() == Node.Status.DISCONNECTED) return DISCONNECTED;
            if (node.drain()) return DRAINING;
            if (node.status() != Node.Status.READY) return INITIALIZING;
            return node.takesNewWork() ? READY : INELIGIBLE;
        }
    }

    /** What is reserved, of what there is, in MHz and MiB. */
    record Usage(long cpuUsed, long cpuTotal, long memoryUsed, long memoryTotal) {
        static final Usage NONE = new Usage(0, 0, 0, 0);

        static Usage of(Node node, State state) {
            NodeUsage used = state.usageOf(node.id());
            return new Usage(
                    used.cpuMhz(),
                    node.profile().usableCpuMhz(),
                    used.memoryMb(),
                    node.profile().usableMemoryMb());
        }

        Usage plus(Usage other) {
            return new Usage(
                    cpuUsed + other.cpuUsed,
                    cpuTotal + other.cpuTotal,
                    memoryUsed + other.memoryUsed,
                    memoryTotal + other.memoryTotal);
        }
    }

    /** What one job holds of a node. */
    record Share(String id, String namespace, int allocations, long memory) {}

    /** @param shown which of its allocations make up its jobs */
    static NodeCard of(Node node, State state, Stream<Allocation> shown) {
        Map<JobKey, Share> shares = new TreeMap<>();
        shown.forEach(each -> shares.merge(
                each.jobKey(),
                new Share(
                        each.job().id(),
                        each.job().namespace(),
                        1,
                        each.resources().memoryMb()),
                (a, b) -> new Share(a.id, a.namespace, a.allocations + b.allocations, a.memory + b.memory)));
        NodeProfile profile = node.profile();
        return new NodeCard(
                node.id(),
                profile.name(),
                profile.datacenter(),
                profile.nodePool(),
                profile.nodeClass(),
                Health.of(node),
                state.usageOf(node.id()).allocations(),
                Usage.of(node, state),
                shares.values().stream()
                        .sorted(Comparator.comparingLong(Share::memory).reversed())
                        .toList());
    }
}
