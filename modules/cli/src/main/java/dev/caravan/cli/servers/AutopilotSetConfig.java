package dev.caravan.cli.servers;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Durations;
import dev.caravan.model.view.ServerBodies;
import java.time.Duration;
import java.util.List;

final class AutopilotSetConfig extends ApiCommand {
    private static final String ENTERPRISE = "Only for a Nomad Enterprise cluster.";

    private final Option<Boolean> cleanup =
            options.setting("cleanup-dead-servers", "Whether the leader removes servers that have died.");
    private final Option<Duration> lastContact = options.duration(
            "last-contact-threshold", Duration.ZERO, "How overdue the leader's heartbeat may be on a healthy server.");
    private final Option<Long> trailing =
            options.number("max-trailing-logs", "entries", "How far a healthy server may be behind the leader.");
    private final Option<Integer> minQuorum =
            options.smallNumber("min-quorum", "voters", "How many voters are kept, dead or alive.");
    private final Option<Duration> stabilization = options.duration(
            "server-stabilization-time", Duration.ZERO, "How long a new server must be healthy before it votes.");
    private final Option<Boolean> noMigration = options.setting("disable-upgrade-migration", ENTERPRISE);
    private final Option<Boolean> zones = options.setting("enable-redundancy-zones", ENTERPRISE);
    private final Option<Boolean> customUpgrades = options.setting("enable-custom-upgrades", ENTERPRISE);
    private final Option<String> zoneTag =
            options.text("redundancy-zone-tag", "tag", "Refused: Caravan has no redundancy zones.");
    private final Option<String> versionTag =
            options.text("upgrade-version-tag", "tag", "Refused: Caravan has no upgrade migrations.");

    AutopilotSetConfig(Terminal terminal) {
        super(terminal, "", "Changes autopilot's settings for the region. Those that no flag names stay as they are.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (zoneTag.isGiven() || versionTag.isGiven())
            throw new CommandException("Caravan has no redundancy zones or upgrade migrations");
        Call route = api().at(AutopilotGetConfig.ROUTE);
        var current = route.get(ServerBodies.Autopilot.class);
        var changed = new ServerBodies.Autopilot(
                cleanup.orElse(current.cleanupDeadServers()),
                lastContact.isGiven() ? Durations.format(lastContact.get()) : current.lastContactThreshold(),
                trailing.orElse(current.maxTrailingLogs()),
                minQuorum.orElse(current.minQuorum()),
                stabilization.isGiven() ? Durations.format(stabilization.get()) : current.serverStabilizationTime(),
                zones.orElse(current.enableRedundancyZones()),
                noMigration.orElse(current.disableUpgradeMigration()),
                customUpgrades.orElse(current.enableCustomUpgrades()),
                current.createIndex(),
                current.modifyIndex());
        if (!route.with("cas", current.modifyIndex()).put(changed).as(Boolean.class)) {
            throw new CommandException(
                    "Someone else changed the settings meanwhile, so these were not applied: try again");
        }
        terminal.println("Configuration updated!");
        return 0;
    }
}
