package dev.caravan.cli.deployment;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Progress;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.deployment.Deployment;
import java.time.Duration;
import java.util.List;

/** {@code deployment status}. */
final class DeploymentShow extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final Option<Boolean> monitor = options.flag("monitor", "Follow the deployment until it ends.");
    private final Option<Duration> wait = options.duration(
            "wait", Duration.ZERO, "With -monitor, the longest time between two looks. A change shows at once anyway.");
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    DeploymentShow(Terminal terminal) {
        super(terminal, "[<deployment>]", "Shows how far a deployment has got. With no argument, lists them.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (arguments.isEmpty()) {
            ui.open("");
            return format.printList(
                    api().at("/v1/deployments").get(), Deployment.class, found -> Deployments.table(found, verbose));
        }
        if (monitor.get() && format.isChosen()) throw new UsageException("-monitor cannot be used with -json or -t");
        Id id = Deployments.find(api(), arguments.getFirst());
        if (ui.isWanted()) {
            Deployment found = api().at("/v1/deployment/{}", id).get(Deployment.class);
            ui.openJob(found.jobId(), found.namespace());
        }
        if (monitor.get()) {
            new Progress(terminal).heading("Monitoring deployment " + verbose.quoted(id));
            return new DeploymentMonitor(api(), terminal, verbose).follow(id, wait.orNull()) ? 0 : 1;
        }
        return format.printOne(
                api().at("/v1/deployment/{}", id).get(),
                Deployment.class,
                deployment -> terminal.println(Deployments.describe(deployment, terminal, verbose)));
    }
}
