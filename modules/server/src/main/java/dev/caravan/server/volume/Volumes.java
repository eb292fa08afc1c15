package dev.caravan.server.volume;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Operator;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.scheduler.placement.Suitability;
import dev.caravan.server.Server;
import dev.caravan.server.leader.Leader;
import dev.caravan.state.Applied;
import dev.caravan.state.Quotas;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.command.VolumeCommand;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;

/** Checks a request about a volume, has the volume's node act on it, and then records the outcome. */
public record Volumes(Server server, NodeSide nodes) {
    /** What a node does. Both are safe to repeat. */
    public interface NodeSide {
        /** Returns the volume with its path and size. */
        DynamicVolume provide(DynamicVolume volume) throws IOException, InterruptedException;

        void remove(DynamicVolume volume) throws IOException, InterruptedException;
    }

    /** @param exists the folder is there already, and is only to be made known */
    public Applied put(DynamicVolume asked, boolean exists) throws IOException, InterruptedException {
        State state = server.consistentState();
        DynamicVolume volume = checked(asked, exists, state);
        if (asked.id() != null) {
            DynamicVolume old = existing(state, asked.namespace(), asked.id());
            if (!old.name().equals(volume.name())
                    || !old.pluginId().equals(volume.pluginId())
                    || (asked.nodeId() != null && !asked.nodeId().equals(old.nodeId()))) {
                throw Refusal.invalid("a volume's name, plugin and node cannot be changed");
            }
            volume = volume.with()
                    .nodeId(old.nodeId())
                    .nodePool(old.nodePool())
                    .hostPath(exists ? volume.hostPath() : old.hostPath())
                    .build();
        } else {
            NodeProfile node = chooseNode(volume, state);
            volume = volume.with()
                    .id(server.asLeader(Leader::newId))
                    .nodeId(node.id())
                    .nodePool(node.nodePool())
                    .build();
        }
        Quotas.requireRoom(state, server.settings().region(), volume);
        // The node has a say in nothing else, or it could write over the volumes of others.
        DynamicVolume provided = nodes.provide(volume);
        DynamicVolume made = volume.withHostPath(provided.hostPath()).withCapacityBytes(provided.capacityBytes());
        try {
            return server.asLeader(leader -> {
                Quotas.requireRoom(leader.state(), server.settings().region(), made);
                return leader.propose(new VolumeCommand.PutVolume(made));
            });
        } catch (Refusal refusal) {
            // Otherwise the node would keep a volume that no one can name. If the outcome is unknown, its data comes
            // first.
            if (asked.id() == null && refusal.kind() != Refusal.Kind.UNAVAILABLE) nodes.remove(made);
            throw refusal;
        }
    }

    /** @param force forget it even if its node cannot be reached */
    public Applied delete(String namespace, Id id, boolean force) throws IOException, InterruptedException {
        State state = server.consistentState();
        DynamicVolume volume = existing(state, namespace, id);
        List<Id> users = state.allocationsOn(volume.home()).stream()
                .filter(volume::isMountedBy)
                .map(Allocation::id)
                .toList();
        if (!users.isEmpty())
            throw Refusal.invalid("could not delete volume %s in use by alloc %s".formatted(id, users.getFirst()));
        try {
            nodes.remove(volume);
        } catch (Refusal | IOException e) {
            if (!force) throw e;
        }
        return server.submit(new VolumeCommand.DeleteVolume(id));
    }

    private static DynamicVolume existing(State state, String namespace, Id id) {
        return state.volumes()
                .find(id)
                .filter(volume -> volume.namespace().equals(namespace))
                .orElseThrow(() -> Refusal.notFound("volume"));
    }

    private static DynamicVolume checked(DynamicVolume asked, boolean exists, State state) {
        if (asked.name().isBlank()) throw Refusal.invalid("a volume needs a name");
        if (state.namespaces().get(asked.namespace()) == null)
            throw Refusal.notFound("namespace \"" + asked.namespace() + "\"");
        if (exists && (asked.nodeId() == null || !asked.hostPath().startsWith("/"))) {
            throw Refusal.invalid("registering a volume needs its node_id and an absolute host_path");
        }
        if (asked.requestedCapacityMaxBytes() > 0
                && asked.requestedCapacityMaxBytes() < asked.requestedCapacityMinBytes()) {
            throw Refusal.invalid("capacity_max must not be less than capacity_min");
        }
        List<DynamicVolume.Capability> capabilities = asked.requestedCapabilities().stream()
                .map(DynamicVolume.Capability::withDefaults)
                .toList();
        for (DynamicVolume.Capability capability : capabilities) {
            if (capability.isKnown()) continue;
            throw Refusal.invalid("a host volume cannot have access_mode \"%s\" with attachment_mode \"%s\""
                    .formatted(capability.accessMode(), capability.attachmentMode()));
        }
        for (Constraint constraint : asked.constraints()) {
            if (WireNames.parse(Operator.class, constraint.operand())
                    .filter(operator -> !operator.isDistinct())
                    .isPresent()) continue;
            throw Refusal.invalid(
                    "a volume's constraint cannot have the operator \"%s\"".formatted(constraint.operand()));
        }
        String plugin = asked.pluginId().isEmpty() ? DynamicVolume.BUILT_IN_PLUGIN : asked.pluginId();
        return asked.with()
                .pluginId(exists ? "" : plugin)
                .requestedCapabilities(
                        capabilities.isEmpty() ? List.of(DynamicVolume.Capability.DEFAULT) : capabilities)
                .build();
    }

    /** The suitable node with the fewest volumes. */
    private static NodeProfile chooseNode(DynamicVolume volume, State state) {
        String pool = volume.nodePool().isEmpty() ? NodePool.ALL : volume.nodePool();
        return state.nodes()
                .all()
                .filter(node -> volume.nodeId() == null
                        ? node.takesNewWork()
                        : node.id().equals(volume.nodeId()))
                .map(Node::profile)
                .filter(node ->
                        NodePool.includes(pool, node) && !node.hostVolumes().containsKey(volume.name()))
                .filter(node -> volume.pluginId().isEmpty()
                        || node.attributes().containsKey(DynamicVolume.attributeOf(volume.pluginId())))
                .filter(node ->
                        volume.constraints().stream().allMatch(constraint -> Suitability.meets(node, constraint)))
                .min(Comparator.comparingInt(node -> node.hostVolumes().size()))
                .orElseThrow(() -> Refusal.invalid(
                        "could not place volume \"%s\": no node has its plugin, meets its constraints and lacks a volume of that name"
                                .formatted(volume.name())));
    }
}
