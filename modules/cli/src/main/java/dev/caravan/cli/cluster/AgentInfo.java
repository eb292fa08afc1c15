package dev.caravan.cli.cluster;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.view.ClusterBodies;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** {@code agent-info}. */
public final class AgentInfo extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    public AgentInfo(Terminal terminal) {
        super(terminal, "", "Shows the statistics of the agent's parts.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Response reply = api().at("/v1/agent/self").get();
        if (format.isChosen()) return format.print(withGoNames(reply), Object.class);
        reply.as(ClusterBodies.AgentSelf.class).stats().forEach((part, figures) -> {
            terminal.println(part);
            figures.forEach((name, value) -> terminal.println("  " + name + " = " + value));
        });
        return 0;
    }

    /** Templates written for Nomad say {@code .Stats} where the JSON has "stats". */
    private Object withGoNames(Response reply) {
        Map<String, Object> fields = new TreeMap<>(JsonCodec.readMap(Object.class, reply.body()));
        if (format.isTemplate()) {
            for (String name : List.of("Config", "Member", "Stats"))
                fields.put(name, fields.getOrDefault(name.toLowerCase(Locale.ROOT), Map.of()));
        }
        return fields;
    }
}
