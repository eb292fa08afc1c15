package dev.caravan.cli.node;

import dev.caravan.cli.command.DeleteCommand;
import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.InitCommand;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code node}. */
public final class NodeCommands {
    private NodeCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("config", "Show or change the servers that a node calls", t -> new NodeServers(t)),
                new Entry("drain", "Move all work off a node", t -> new NodeDrain(t)),
                new Entry("eligibility", "Say whether a node takes new work", t -> new NodeEligibility(t)),
                new Entry("meta", "Read and change a node's metadata", t -> meta(t)),
                new Entry("pool", "Manage node pools", t -> pool(t)),
                new Entry("status", "Show a node, or list all", t -> new NodeStatus(t)),
                new Entry("identity", "Show or renew a node's identity", t -> identity(t)),
                new Entry("intro", "Introduce new nodes", t -> intro(t)));
    }

    private static Program identity(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("get", "Show its claims", t -> new NodeIdentityGet(t)),
                new Entry("renew", "Have it signed anew", t -> new NodeIdentityRenew(t)));
    }

    private static Program intro(Terminal terminal) {
        return new Group(terminal, new Entry("create", "Make an introduction token", t -> new NodeIntroCreate(t)));
    }

    private static Program meta(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("apply", "Set or unset keys, with no restart", t -> new NodeMetaApply(t)),
                new Entry("read", "Show the metadata, and where it comes from", t -> new NodeMetaRead(t)));
    }

    private static Program pool(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("apply", "Create or update a pool from a file", t -> new PoolApply(t)),
                new Entry(
                        "delete",
                        "Delete a pool",
                        t -> new DeleteCommand(
                                t,
                                "node pool",
                                "/v1/node/pool/{}",
                                "Deletes a node pool that has no nodes and no jobs that still run.")),
                new Entry("info", "Show a pool", t -> new PoolInfo(t)),
                new Entry(
                        "init",
                        "Write an example pool file",
                        t -> new InitCommand(t, "node pool", NodeCommands.class, "pool.nomad")),
                new Entry("jobs", "List a pool's jobs", t -> new PoolJobs(t)),
                new Entry("list", "List the pools", t -> new PoolList(t)),
                new Entry("nodes", "List a pool's nodes", t -> new PoolNodes(t)));
    }
}
