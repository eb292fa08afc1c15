package dev.caravan.cli.deployment;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import java.util.List;
import java.util.Map;

/** The two ways to let a waiting deployment go on. */
final class DeploymentResume extends ApiCommand {
    private final Following following = new Following(options, terminal);
    private final String action;
    private final String outcome;

    private DeploymentResume(Terminal terminal, String action, String outcome, String description) {
        super(terminal, "<deployment>", description);
        this.action = action;
        this.outcome = outcome;
    }

    static Program resume(Terminal terminal) {
        return new DeploymentResume(terminal, "pause", "resumed", "Lets a paused deployment go on.");
    }

    static Program unblock(Terminal terminal) {
        return new DeploymentResume(
                terminal,
                "unblock",
                "unblocked",
                "Lets a multiregion deployment go on that waits for its other regions.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Id id = Deployments.find(api(), arguments.getFirst());
        Id evalId =
                Deployments.change(api(), action, id, Map.of("Pause", false)).evalId();
        terminal.println("Deployment \"" + id + "\" " + outcome);
        return following.follow(api(), evalId);
    }
}
