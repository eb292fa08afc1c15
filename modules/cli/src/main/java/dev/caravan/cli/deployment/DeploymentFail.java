package dev.caravan.cli.deployment;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.view.DeploymentBodies;
import java.util.List;
import java.util.Map;

final class DeploymentFail extends ApiCommand {
    private final Following following = new Following(options, terminal);

    DeploymentFail(Terminal terminal) {
        super(terminal, "<deployment>", """
                Marks a deployment as failed, so that it places nothing more. A job with auto_revert goes back to its
                latest stable version.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        Id id = Deployments.find(api(), arguments.getFirst());
        DeploymentBodies.Updated reply = Deployments.change(api(), "fail", id, Map.of());
        Long reverted = reply.revertedJobVersion();
        terminal.println("Deployment \"" + id + "\" failed"
                + (reverted == null ? "" : ". Auto-reverted to job version " + reverted + "."));
        if (reverted == null && reply.evalId() != null && !following.isDetached()) {
            return following.monitor(api()).followAlone(reply.evalId());
        }
        return following.follow(api(), reply.evalId());
    }
}
