package dev.caravan.cli.migrate;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class MigrateCopy extends ApiCommand {
    private record Rights(boolean aclsEnabled) {}

    private final NomadOptions from = new NomadOptions(options, terminal);
    private final Option<Boolean> dryRun = options.flag("dry-run", "Show what would be copied, and change nothing.");
    private final Option<Boolean> start = options.flag(
            "start",
            "Start the jobs that are at work on Nomad. They then run in both clusters, until you stop them there.");
    private final Option<Boolean> overwrite = options.flag(
            "overwrite",
            "Replace what differs on Caravan with Nomad's. A job that runs on Caravan is updated, and runs on.");

    MigrateCopy(Terminal terminal) {
        super(terminal, "", """
                Copies a Nomad cluster's scheduler settings, node pools, namespaces, ACL policies, roles, auth methods,
                binding rules, variables and jobs to Caravan. Jobs arrive stopped, with their source. With -namespace,
                the other namespaces and their variables and jobs are left out.

                It only reads from Nomad, and may be repeated: what Caravan already has is kept. Exits with 2 if
                Caravan refused something.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        Nomad nomad = from.connect();
        ApiClient caravan = target();
        boolean hasAcls = nomad.checkAccess();
        List<String> namespaces = nomad.namespaces(namespaceFlag());
        terminal.println("Copying from " + nomad.address() + " to "
                + caravan.connection().address());

        var copier = new Copier(terminal, dryRun.get(), overwrite.get());
        var cluster = new ClusterCopy(nomad, caravan, copier);
        try {
            cluster.copySchedulerSettings();
            cluster.copyNodePools();
            cluster.copyNamespaces(namespaces);
            if (hasAcls) new AclCopy(nomad, caravan, copier).copy();
            namespaces.forEach(cluster::copyVariables);
            for (String namespace : namespaces)
                new JobCopy(nomad.in(namespace), caravan.inNamespace(namespace), copier, start.get()).copy();
        } catch (CommandException e) {
            throw new CommandException(
                    e.getMessage() + "\nThe copy is incomplete. Run the same command again to go on.", e);
        }
        if (hasAcls) terminal.println("\nACL tokens are not copied: make new ones with 'acl token create'.");
        if (!start.get())
            terminal.println("New jobs arrive stopped. Stop each on Nomad, and then start it with 'job start'.");
        terminal.println("A job that stays stopped is forgotten after job_gc_threshold, 4h by default. "
                + "Another copy brings it back.");
        return copier.finish();
    }

    /** Nomad's secret may serve both clusters, but is shown only to an agent that is Caravan and needs a token. */
    private ApiClient target() {
        ApiClient given = api().inNamespace("");
        boolean isNomads = !token().isEmpty() && token().equals(from.token());
        ApiClient cautious = isNomads ? new ApiClient(connectWithoutToken(), "", given.region()) : given;
        boolean hasAcls = rightsAt(cautious).aclsEnabled();
        if (!isNomads || !hasAcls) return cautious;
        terminal.warn("Caravan is given Nomad's token too. Set CARAVAN_TOKEN or -token if it has another.");
        return given;
    }

    /** NOMAD_ADDR is likely still to name Nomad. This route is Caravan's alone, and needs no token. */
    private static Rights rightsAt(ApiClient target) {
        return target.at("/v1/internal/ui/rights")
                .find(Rights.class)
                .orElseThrow(
                        () -> new CommandException(
                                "The agent at " + target.connection().address()
                                        + " is not Caravan, so nothing is written to it. Name a Caravan agent in -address or CARAVAN_ADDR."));
    }
}
