package dev.caravan.cli.deployment;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import java.util.List;

final class DeploymentPromote extends ApiCommand {
    private final Option<List<String>> groups = options.repeated("group", "name", "Promote only this group.");
    private final Following following = new Following(options, terminal);

    DeploymentPromote(Terminal terminal) {
        super(
                terminal,
                "<deployment>",
                "Accepts a deployment's canaries, which must be healthy, and rolls out the rest.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Id id = Deployments.find(api(), arguments.getFirst());
        return following.follow(api(), Deployments.promote(api(), id, groups.get()));
    }
}
