package dev.caravan.cli.deployment;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import java.util.List;
import java.util.Map;

final class DeploymentPause extends ApiCommand {
    DeploymentPause(Terminal terminal) {
        super(terminal, "<deployment>", "Keeps a deployment from placing more allocations until it is resumed.");
        Verbose.declare(options);
    }

    @Override
    protected int execute(List<String> arguments) {
        Id id = Deployments.find(api(), arguments.getFirst());
        Deployments.change(api(), "pause", id, Map.of("Pause", true));
        terminal.println("Deployment \"" + id + "\" paused");
        return 0;
    }
}
