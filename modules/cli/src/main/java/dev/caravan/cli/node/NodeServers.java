package dev.caravan.cli.node;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import java.util.List;

/** {@code node config}. */
final class NodeServers extends ApiCommand {
    private final Option<Boolean> servers = options.flag("servers", "List the servers that the node knows.");
    private final Option<Boolean> update = options.flag("update-servers", "Replace them with the arguments.");

    NodeServers(Terminal terminal) {
        super(terminal, "[<host:port>...]", "Shows or changes the servers that the agent's node calls.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (servers.get().equals(update.get())) throw new UsageException("Give either -servers or -update-servers");
        Call call = api().at("/v1/agent/servers");
        if (servers.get()) {
            call.list(String.class).forEach(terminal::println);
            return 0;
        }
        if (arguments.isEmpty()) throw new UsageException("-update-servers needs at least one address");
        call.with("address", arguments).put();
        terminal.println("Updated server list");
        return 0;
    }
}
