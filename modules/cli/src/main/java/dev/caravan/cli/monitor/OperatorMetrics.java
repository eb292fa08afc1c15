package dev.caravan.cli.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.metrics.MetricsReport;
import java.util.List;

/** {@code operator metrics}. */
public final class OperatorMetrics extends ApiCommand {
    private final DataFormat data = new DataFormat(options, terminal);
    private final Option<Boolean> pretty = options.flag("pretty", "Indent the JSON.");
    private final Option<String> format =
            options.choice("format", List.of("json", "prometheus"), "The form to ask the agent for.");

    public OperatorMetrics(Terminal terminal) {
        super(terminal, "", "Prints the metrics of the agent that is asked.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Call metrics = api().at("/v1/metrics");
        if (data.isChosen()) {
            if (format.get().equals("prometheus"))
                throw new UsageException("-format=prometheus cannot be used with -json or -t");
            return data.print(metrics.get().tree(), MetricsReport.class);
        }
        terminal.println(new String(
                        metrics.with("format", format.orNull())
                                .with("pretty", pretty.get())
                                .get()
                                .body(),
                        UTF_8)
                .stripTrailing());
        return 0;
    }
}
