package dev.caravan.cli.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.model.cluster.AutopilotHealth;
import java.util.List;

final class AutopilotHealthReport extends ApiCommand {

    private final DataFormat format = new DataFormat(options, terminal);

    AutopilotHealthReport(Terminal terminal) {
        super(terminal, "", "Shows how each server is, and how many more could fail without costing the quorum.");
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printOne(ask(), AutopilotHealth.class, health -> {
            terminal.println("Healthy: " + health.healthy());
            terminal.println("FailureTolerance: " + health.failureTolerance());
            terminal.println("Leader: " + health.leader());
            terminal.println("Voters:");
            health.voters().forEach(voter -> terminal.println("\t" + voter));
            terminal.println("Servers:");
            terminal.println(Table.<AutopilotHealth.Server>of(health.servers())
                    .column("ID", AutopilotHealth.Server::id)
                    .column("Name", AutopilotHealth.Server::name)
                    .column("Address", AutopilotHealth.Server::address)
                    .column("SerfStatus", AutopilotHealth.Server::serfStatus)
                    .column("Version", AutopilotHealth.Server::version)
                    .column("Leader", AutopilotHealth.Server::leader)
                    .column("Voter", AutopilotHealth.Server::voter)
                    .column("Healthy", AutopilotHealth.Server::healthy)
                    .column("LastContact", AutopilotHealth.Server::lastContact)
                    .column("LastTerm", AutopilotHealth.Server::lastTerm)
                    .column("LastIndex", AutopilotHealth.Server::lastIndex)
                    .column("StableSince", server -> Times.format(server.stableSince())));
        });
    }

    private Response ask() {
        try {
            return api().at("/v1/operator/autopilot/health").get();
        } catch (ApiException e) {
            if (!e.describesHealth()) throw e;
            return new Response(e.body().getBytes(UTF_8), 0, "");
        }
    }
}
