package dev.caravan.cli;

import dev.caravan.agent.AgentCommand;
import dev.caravan.cli.acl.AclCommands;
import dev.caravan.cli.acl.Login;
import dev.caravan.cli.alloc.AllocCommands;
import dev.caravan.cli.cluster.AgentInfo;
import dev.caravan.cli.cluster.ClusterCommands;
import dev.caravan.cli.cluster.OpenUi;
import dev.caravan.cli.cluster.Simulate;
import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.completion.CompletionScript;
import dev.caravan.cli.deployment.DeploymentCommands;
import dev.caravan.cli.eval.EvalCommands;
import dev.caravan.cli.job.Format;
import dev.caravan.cli.job.JobCommands;
import dev.caravan.cli.job.JobRun;
import dev.caravan.cli.job.JobStop;
import dev.caravan.cli.migrate.MigrateCommands;
import dev.caravan.cli.monitor.Monitor;
import dev.caravan.cli.namespace.NamespaceCommands;
import dev.caravan.cli.node.NodeCommands;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.quota.QuotaCommands;
import dev.caravan.cli.scaling.ScalingCommands;
import dev.caravan.cli.servers.ServerCommands;
import dev.caravan.cli.service.ServiceCommands;
import dev.caravan.cli.setup.SetupCommands;
import dev.caravan.cli.tls.TlsCommands;
import dev.caravan.cli.variable.VariableCommands;
import dev.caravan.cli.volume.VolumeCommands;
import java.util.function.Function;
import java.util.stream.Stream;

/** The table of top-level commands. Each feature's package has the table of its own. */
final class Commands {
    private Commands() {}

    static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("run", "Run a job, or update it", t -> new JobRun(t)),
                new Entry("stop", "Stop a job", t -> new JobStop(t)),
                new Entry(
                        "status",
                        "Show a job, an allocation, a node or anything else with an ID",
                        t -> Status.program(t)),
                new Entry("acl", "Manage tokens, policies, roles and the ways to log in", t -> AclCommands.all(t)),
                new Entry("agent", "Run a server, a node, or both", _ -> (_, words) -> AgentCommand.run(words)),
                new Entry("agent-info", "Show the agent's statistics", t -> new AgentInfo(t)),
                new Entry("alloc", "Inspect and control allocations", t -> AllocCommands.all(t)),
                new Entry("completion", "Print a shell's completion script", t -> new CompletionScript(t)),
                new Entry("config", "Check an agent's configuration", t -> ClusterCommands.config(t)),
                new Entry("deployment", "Inspect and steer deployments", t -> DeploymentCommands.all(t)),
                new Entry("eval", "Inspect the scheduler's evaluations", t -> EvalCommands.all(t)),
                new Entry("fmt", "Lay out HCL files in the canonical way", t -> new Format(t)),
                new Entry("job", "Run, inspect and change jobs", t -> JobCommands.all(t)),
                new Entry("volume", "Manage dynamic host volumes", t -> VolumeCommands.all(t)),
                new Entry("login", "Get a token from an identity provider", t -> new Login(t)),
                new Entry("migrate", "Come over from a Nomad cluster", t -> MigrateCommands.all(t)),
                new Entry("monitor", "Follow the log of an agent", t -> Monitor.program(t)),
                new Entry("namespace", "Manage namespaces", t -> NamespaceCommands.all(t)),
                new Entry("node", "Inspect and drain nodes, and manage their pools", t -> NodeCommands.all(t)),
                new Entry("operator", "Tools for those who run the cluster", t -> ClusterCommands.operator(t)),
                new Entry("quota", "Manage resource quotas", t -> QuotaCommands.all(t)),
                new Entry("scaling", "Inspect scaling policies", t -> ScalingCommands.all(t)),
                new Entry("server", "List, join and retire servers", t -> ServerCommands.server(t)),
                new Entry("service", "Inspect the catalog of services", t -> ServiceCommands.all(t)),
                new Entry("simulate", "Join a server with pretend nodes", t -> new Simulate(t)),
                new Entry("setup", "Prepare Consul or Vault for workload identities", t -> SetupCommands.all(t)),
                new Entry("system", "Collect garbage and repair summaries", t -> ClusterCommands.system(t)),
                new Entry("ui", "Open the web UI", t -> new OpenUi(t)),
                new Entry("tls", "Make certificates for agents and users", t -> TlsCommands.all(t)),
                new Entry("var", "Manage variables and locks", t -> VariableCommands.all(t)),
                new Entry("version", "Print the version", t -> new Version(t)),
                alias("-v", t -> new Version(t)),
                alias("-version", t -> new Version(t)),
                alias("--version", t -> new Version(t)),
                shortFor("job", "init"),
                shortFor("job", "inspect"),
                shortFor("job", "plan"),
                shortFor("job", "start"),
                shortFor("job", "validate"),
                shortFor("job", "action"),
                shortFor("alloc", "exec"),
                shortFor("alloc", "fs"),
                shortFor("alloc", "logs"),
                Entry.notYet("plugin"));
    }

    /** With no summary, it stays out of the help. */
    private static Entry alias(String name, Function<Terminal, Program> program) {
        return new Entry(name, "", program);
    }

    private static Entry shortFor(String group, String command) {
        return alias(
                command,
                terminal -> (_, words) -> all(terminal)
                        .run(
                                "caravan",
                                Stream.concat(Stream.of(group, command), words.stream())
                                        .toList()));
    }
}
