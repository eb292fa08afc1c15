package dev.caravan.cli.cluster;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.ConfigException;
import dev.caravan.cli.command.Command;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class ConfigValidate extends Command {
    ConfigValidate(Terminal terminal) {
        super(
                terminal,
                "<path>...",
                "Merges configuration files and folders as an agent would, and checks the result. Starts nothing.");
    }

    @Override
    protected int execute(List<String> arguments) {
        try {
            AgentConfig.validate(arguments).forEach(terminal::warn);
        } catch (ConfigException e) {
            throw new CommandException(e.getMessage() + "\nConfiguration is invalid", e);
        }
        terminal.println("Configuration is valid!");
        return 0;
    }
}
