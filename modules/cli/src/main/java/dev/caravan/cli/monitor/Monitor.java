package dev.caravan.cli.monitor;

import dev.caravan.cli.alloc.Tail;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import java.util.List;

/** {@code monitor}. */
public final class Monitor extends ApiCommand {
    private final AgentChoice agent = new AgentChoice(options);
    private final Option<String> level =
            options.text("log-level", "level", "TRACE, DEBUG, INFO, WARN or ERROR; INFO by default.");
    private final Option<Boolean> json = options.flag("json", "Print each entry as JSON.");
    private final Option<Boolean> location =
            options.flag("log-include-location", "Name the source file and line of each entry.");

    private Monitor(Terminal terminal) {
        super(
                terminal,
                "",
                "Follows the log of an agent, which may be at a finer level than the agent's own. For what it logged earlier, see the subcommand export.");
    }

    /** A command that also has a subcommand. */
    public static Program program(Terminal terminal) {
        return (name, words) -> !words.isEmpty() && words.getFirst().equals("export")
                ? new MonitorExport(terminal).run(name + " export", words.subList(1, words.size()))
                : new Monitor(terminal).run(name, words);
    }

    @Override
    protected int execute(List<String> arguments) {
        Call log = agent.at(api(), "/v1/agent/monitor")
                .with("log_level", level.get())
                .with("log_json", json.get())
                .with("log_include_location", location.get());
        Tail.copyFrames(log, terminal::write);
        throw new CommandException("The agent has ended the stream.");
    }
}
