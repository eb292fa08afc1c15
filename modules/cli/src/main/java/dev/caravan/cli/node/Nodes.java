package dev.caravan.cli.node;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Table;
import dev.caravan.model.Id;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.NodeStub;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Finds nodes, and puts them into words. */
public final class Nodes {
    private Nodes() {}

    public static Id find(ApiClient api, String prefix) {
        return Prefixes.resolve(
                "node",
                prefix,
                api.at("/v1/nodes"),
                NodeStub.class,
                NodeStub::id,
                found -> table(found, Verbose.OFF, true, false));
    }

    /** The node that the one argument names, or with {@code -self} the agent's own. */
    static Id find(ApiClient api, Option<Boolean> self, List<String> arguments) {
        if (self.get() != arguments.isEmpty()) throw new UsageException("Give either a node ID or -self");
        if (!self.get()) return find(api, arguments.getFirst());
        Map<String, String> client = api.at("/v1/agent/self")
                .get(ClusterBodies.AgentSelf.class)
                .stats()
                .getOrDefault("client", Map.of());
        return Id.tryParse(client.getOrDefault("node_id", ""))
                .orElseThrow(() -> new CommandException(
                        "The agent at " + api.connection().address() + " is not running in client mode"));
    }

    static List<AllocationView> allocations(ApiClient api, Id node) {
        return api.at("/v1/node/{}/allocations", node).list(AllocationView.class);
    }

    static Table<NodeStub> table(List<NodeStub> nodes, Verbose verbose, boolean withPool, boolean withOs) {
        return Table.<NodeStub>of(nodes.stream()
                        .sorted(Comparator.comparingLong(NodeStub::createIndex).reversed())
                        .toList())
                .column("ID", node -> verbose.id(node.id()))
                .columnIf(withPool, "Node Pool", NodeStub::nodePool)
                .column("DC", NodeStub::datacenter)
                .column("Name", NodeStub::name)
                .column("Class", NodeStub::nodeClass)
                .columnIf(withOs, "OS", node -> node.attributes().get("os.name"))
                .columnIf(verbose.isOn(), "Address", NodeStub::address)
                .columnIf(verbose.isOn(), "Version", NodeStub::version)
                .column("Drain", NodeStub::drain)
                .column("Eligibility", NodeStub::schedulingEligibility)
                .column("Status", NodeStub::status);
    }
}
