package dev.caravan.cli.cluster;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.debug.OperatorDebug;
import dev.caravan.cli.keyring.KeyringCommands;
import dev.caravan.cli.monitor.OperatorMetrics;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.servers.ServerCommands;

/** The tables of {@code config}, {@code system} and {@code operator}. */
public final class ClusterCommands {
    private ClusterCommands() {}

    public static Program config(Terminal terminal) {
        return new Group(
                terminal, new Entry("validate", "Check an agent's configuration files", t -> new ConfigValidate(t)));
    }

    public static Program system(Terminal terminal) {
        return new Group(
                terminal,
                new Entry(
                        "gc",
                        "Collect garbage now",
                        t -> new SystemChore(
                                t,
                                "/v1/system/gc",
                                "Forgets the jobs, evaluations, allocations, deployments and nodes that have ended, however recently.")),
                new Entry("reconcile", "Compute derived data anew", t -> reconcile(t)));
    }

    private static Program reconcile(Terminal terminal) {
        return new Group(
                terminal,
                new Entry(
                        "summaries",
                        "Count every job's allocations anew",
                        t -> new SystemChore(
                                t, "/v1/system/reconcile/summaries", "Counts every job's allocations anew.")));
    }

    public static Program operator(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("api", "Send a request to the HTTP API", t -> new OperatorApi(t)),
                new Entry("debug", "Capture an archive for debugging the cluster", t -> new OperatorDebug(t)),
                new Entry("metrics", "Print the agent's metrics", t -> new OperatorMetrics(t)),
                new Entry("scheduler", "Read and change the scheduler's settings", t -> scheduler(t)),
                new Entry(
                        "autopilot", "Read and change how servers are looked after", t -> ServerCommands.autopilot(t)),
                new Entry("client-state", "Print a client's stored allocations", t -> new ClientState(t)),
                new Entry("gossip", "Manage the gossip keys", t -> ServerCommands.gossip(t)),
                new Entry("raft", "List and change the servers that hold the log", t -> ServerCommands.raft(t)),
                new Entry("root", "Manage the root keys", t -> KeyringCommands.root(t)),
                new Entry("snapshot", "Save and restore the region's state", t -> ServerCommands.snapshot(t)));
    }

    private static Program scheduler(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("get-config", "Show the settings", t -> new SchedulerGetConfig(t)),
                new Entry("set-config", "Change the settings", t -> new SchedulerSetConfig(t)));
    }
}
