package dev.caravan.cli.servers;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.ServerBodies;
import java.util.List;

final class AutopilotGetConfig extends ApiCommand {
    static final String ROUTE = "/v1/operator/autopilot/configuration";

    AutopilotGetConfig(Terminal terminal) {
        super(terminal, "", "Shows how the leader judges servers, and whether it removes dead ones.");
    }

    @Override
    protected int execute(List<String> arguments) {
        var settings = api().at(ROUTE).get(ServerBodies.Autopilot.class);
        // Scripts match these lines whole, so they are not aligned.
        terminal.println("CleanupDeadServers = " + settings.cleanupDeadServers());
        terminal.println("LastContactThreshold = " + settings.lastContactThreshold());
        terminal.println("MaxTrailingLogs = " + settings.maxTrailingLogs());
        terminal.println("MinQuorum = " + settings.minQuorum());
        terminal.println("ServerStabilizationTime = " + settings.serverStabilizationTime());
        terminal.println("EnableRedundancyZones = " + settings.enableRedundancyZones());
        terminal.println("DisableUpgradeMigration = " + settings.disableUpgradeMigration());
        terminal.println("EnableCustomUpgrades = " + settings.enableCustomUpgrades());
        return 0;
    }
}
