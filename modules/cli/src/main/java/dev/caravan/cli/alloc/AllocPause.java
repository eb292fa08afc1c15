package dev.caravan.cli.alloc;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import java.util.List;

/** It takes Nomad's flags only in order to say why it cannot be used, as Nomad's own free edition does. */
final class AllocPause extends ApiCommand {
    AllocPause(Terminal terminal) {
        super(
                terminal,
                "<allocation> [<task>]",
                "Refused: it overrides a task's schedule, which only Nomad Enterprise has.");
        options.text("state", "state", "Refused.");
        options.flag("status", "Refused.");
        options.text("task", "name", "Refused.");
        Verbose.declare(options);
    }

    @Override
    protected int execute(List<String> arguments) {
        throw new CommandException(
                "Tasks cannot be paused: that needs task schedules, which only Nomad Enterprise has");
    }
}
