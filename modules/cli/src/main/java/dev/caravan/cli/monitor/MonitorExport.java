package dev.caravan.cli.monitor;

import dev.caravan.cli.alloc.Tail;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import java.time.Duration;
import java.util.List;

/** {@code monitor export}. */
final class MonitorExport extends ApiCommand {
    private final AgentChoice agent = new AgentChoice(options);
    private final Option<String> service = options.text(
            "service-name",
            "unit",
            "Read this service from systemd's journal. Its name must include \"nomad\" or \"caravan\".");
    private final Option<Duration> since =
            options.duration("logs-since", Duration.ofDays(3), "How far back to read the journal; 72h by default.");
    private final Option<Boolean> follow = options.flag("follow", "Go on reading the journal until interrupted.");
    private final Option<Boolean> onDisk = options.flag("on-disk", "Read the agent's log_file.");

    MonitorExport(Terminal terminal) {
        super(terminal, "", "Prints what an agent has logged, from its log file or from the journal.");
    }

    @Override
    protected int execute(List<String> arguments) {
        onDisk.excludes(service);
        onDisk.excludes(since);
        if (!onDisk.get() && service.get().isEmpty()) throw new UsageException("Give -service-name or -on-disk");
        Call log = agent.at(api(), "/v1/agent/monitor/export")
                .with("on_disk", onDisk.get())
                .with("service_name", service.get())
                .with("logs_since", since.orNull())
                .with("follow", follow.get());
        Tail.copyFrames(log, terminal::write);
        return 0;
    }
}
