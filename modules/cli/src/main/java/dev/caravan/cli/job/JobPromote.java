package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.deployment.Deployments;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.deployment.Deployment;
import java.util.List;

final class JobPromote extends ApiCommand {
    private final Option<List<String>> groups = options.repeated("group", "name", "Promote only this group.");
    private final Following following = new Following(options, terminal);

    JobPromote(Terminal terminal) {
        super(terminal, "<job>", "Accepts the canaries of a job's latest deployment, and rolls out the rest.");
    }

    @Override
    protected int execute(List<String> arguments) {
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        Deployment deployment = found.at("/deployment")
                .find(Deployment.class)
                .orElseThrow(
                        () -> new CommandException("Job " + Text.quote(found.id()) + " has no deployment to promote"));
        return following.follow(found.api(), Deployments.promote(found.api(), deployment.id(), groups.get()));
    }
}
