package dev.caravan.state.command;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.node.DrainStrategy;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeBuilder;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NumberRanges;
import dev.caravan.state.EventType;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The commands about one node. */
public sealed interface NodeCommand extends Command {
    @Override
    default EventType eventType() {
        return EventType.NODE_REGISTRATION;
    }

    /** A node is there, and is like this. If that is known already, nothing changes. */
    record RegisterNode(NodeProfile profile) implements NodeCommand {
        @Override
        public void apply(Transaction transaction) {
            if (profile.nodePool().equals(NodePool.ALL)) {
                throw Refusal.invalid("a node cannot join the node pool \"all\", which stands for every pool");
            }
            checkReservedPorts();
            Node old = transaction.nodes().get(profile.id());
            if (old != null
                    && old.status() == Node.Status.READY
                    && old.profile().equals(profile)) return;
            Node node = old == null ? Nodes.noting(transaction, fresh(transaction), "Cluster", "Node registered") : old;
            if (old != null && old.status() != Node.Status.READY) {
                node = Nodes.noting(transaction, node, "Cluster", "Node reregistered by heartbeat");
            }
            node = Nodes.withStatus(transaction, node.withProfile(profile), Node.Status.READY);
            transaction.save(node);
            if (transaction.nodePools().get(profile.nodePool()) == null) {
                transaction.nodePools().put(NodePool.named(profile.nodePool(), "", transaction.index()));
            }
            if (old != null && old.status() != Node.Status.READY) Outages.askAfterUnknown(transaction, node.id());
            Nodes.wakeEveryNodeJobs(transaction, node);
        }

        /** The scheduler reads these for every node, and must be able to. */
        private void checkReservedPorts() {
            try {
                NumberRanges.parse(profile.reservedResources().networks().reservedHostPorts());
                profile.nodeResources().nodeNetworks().stream()
                        .flatMap(network -> network.addresses().stream())
                        .forEach(address -> NumberRanges.parse(address.reservedPorts()));
            } catch (IllegalArgumentException e) {
                throw Refusal.invalid("the node's reserved ports: " + e.getMessage());
            }
        }

        private Node fresh(Transaction transaction) {
            return NodeBuilder.builder()
                    .profile(profile)
                    .status(Node.Status.INITIALIZING)
                    .statusDescription("")
                    .schedulingEligibility(Node.Eligibility.ELIGIBLE)
                    .events(List.of())
                    .createIndex(transaction.index())
                    .build();
        }
    }

    /** A node is silent. Said again of a disconnected one, it gives up the allocations whose time is over. */
    record MarkNodeDown(Id id) implements NodeCommand {
        @Override
        public void apply(Transaction transaction) {
            Node node = transaction.nodes().get(id);
            if (node == null || node.status() == Node.Status.DOWN) return;
            Node.Status status = Outages.silence(transaction, id);
            if (status == node.status()) return;
            if (node.status() != Node.Status.DISCONNECTED)
                node = Nodes.noting(transaction, node, "Cluster", "Node heartbeat missed");
            transaction.save(Nodes.withStatus(transaction, node, status));
        }

        @Override
        public EventType eventType() {
            return EventType.NODE_EVENT;
        }
    }

    record PurgeNode(Id id) implements NodeCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.nodes().require(id, "node");
            transaction.nodes().remove(id);
            Outages.abandon(transaction, id);
        }

        @Override
        public EventType eventType() {
            return EventType.NODE_DEREGISTRATION;
        }
    }

    /** Asks for an evaluation of every job that runs on the node, or would. */
    record EvaluateNode(Id id) implements NodeCommand {
        @Override
        public void apply(Transaction transaction) {
            State state = transaction.before();
            Set<JobKey> jobs = Nodes.everyNodeJobs(state, transaction.nodes().require(id, "node"));
            state.allocationsOn(id).stream().filter(Allocation::isLive).forEach(live -> jobs.add(live.jobKey()));
            Evaluations.wake(transaction, jobs, Evaluation.Trigger.NODE_UPDATE, id);
        }

        @Override
        public EventType eventType() {
            return EventType.EVALUATION_UPDATED;
        }
    }

    record SetNodeEligibility(Id id, Node.Eligibility eligibility) implements NodeCommand {
        @Override
        public void apply(Transaction transaction) {
            Node node = transaction.nodes().require(id, "node");
            if (node.schedulingEligibility() == eligibility) return;
            if (node.drain()) {
                throw Refusal.invalid("can not set node's scheduling eligibility to eligible while it is draining");
            }
            String message = "Node marked as %s for scheduling".formatted(WireNames.of(eligibility));
            transaction.save(
                    Nodes.noting(transaction, node.withSchedulingEligibility(eligibility), "Cluster", message));
            if (eligibility == Node.Eligibility.ELIGIBLE) Nodes.wakeEveryNodeJobs(transaction, node);
        }

        @Override
        public EventType eventType() {
            return EventType.NODE_ELIGIBILITY;
        }
    }

    /**
     * Starts a drain, or changes the one under way.
     *
     * @param deadline from now; zero for none, and negative to stop everything at once
     */
    record DrainNode(Id id, Duration deadline, boolean ignoreSystemJobs, Map<String, String> meta)
            implements NodeCommand {
        @Override
        public void apply(Transaction transaction) {
            Node node = transaction.nodes().require(id, "node");
            Instant now = transaction.now();
            LastDrain current = node.drain() ? node.lastDrain() : null;
            Instant started = current == null ? now : current.startedAt();
            Instant force = deadline.isZero() ? null : now.plus(deadline.isNegative() ? Duration.ZERO : deadline);
            node = node.with()
                    .drainStrategy(new DrainStrategy(deadline, ignoreSystemJobs, force, started))
                    .lastDrain(new LastDrain(
                            LastDrain.Status.DRAINING,
                            started,
                            now,
                            "",
                            current != null && meta.isEmpty() ? current.meta() : meta))
                    .schedulingEligibility(Node.Eligibility.INELIGIBLE)
                    .build();
            String message = current == null ? "Node drain strategy set" : "Node drain strategy updated";
            transaction.save(Nodes.noting(transaction, node, "Drain", message));
        }

        @Override
        public EventType eventType() {
            return EventType.NODE_DRAIN;
        }
    }

    /** Ends a drain, as complete or as canceled. The node stays ineligible unless {@code markEligible}. */
    record EndDrain(Id id, LastDrain.Status outcome, boolean markEligible, Map<String, String> meta)
            implements NodeCommand {
        @Override
        public void apply(Transaction transaction) {
            Node old = transaction.nodes().require(id, "node");
            Node node = markEligible ? old.withSchedulingEligibility(Node.Eligibility.ELIGIBLE) : old;
            LastDrain drain = old.lastDrain();
            if (old.drain() && drain != null) {
                Map<String, String> merged = new TreeMap<>(drain.meta());
                merged.putAll(meta);
                var ended = new LastDrain(
                        outcome, drain.startedAt(), transaction.now(), drain.accessorId(), FrozenMap.copyOf(merged));
                String message = outcome == LastDrain.Status.COMPLETE ? "Node drain complete" : "Node drain disabled";
                node = Nodes.noting(
                        transaction,
                        node.with().drainStrategy(null).lastDrain(ended).build(),
                        "Drain",
                        message);
            }
            if (node.equals(old)) return;
            transaction.save(node);
            if (markEligible) Nodes.wakeEveryNodeJobs(transaction, node);
        }

        @Override
        public EventType eventType() {
            return EventType.NODE_DRAIN;
        }
    }
}
