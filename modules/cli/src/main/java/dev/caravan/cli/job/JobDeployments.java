package dev.caravan.cli.job;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.deployment.Deployments;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.deployment.Deployment;
import java.util.List;

final class JobDeployments extends ApiCommand {
    private final Option<Boolean> all = options.flag("all", "Also list those of earlier jobs that had this ID.");
    private final Option<Boolean> latest = options.flag("latest", "Show only the latest, in detail.");
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    JobDeployments(Terminal terminal) {
        super(terminal, "<job>", "Lists a job's deployments, the latest first.");
    }

    @Override
    protected int execute(List<String> arguments) {
        FoundJob job = FoundJob.find(api(), arguments.getFirst());
        if (!latest.get()) {
            return format.printList(
                    job.at("/deployments").with("all", all.get()).get(),
                    Deployment.class,
                    found -> Deployments.table(found, verbose));
        }
        Response reply = job.at("/deployment").get();
        if (format.isChosen()) return format.print(reply.tree(), Deployment.class);
        terminal.println(reply.asOptional(Deployment.class)
                .map(found -> Deployments.describe(found, terminal, verbose))
                .orElse("No deployment found"));
        return 0;
    }
}
