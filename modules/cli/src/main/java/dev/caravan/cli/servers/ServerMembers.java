package dev.caravan.cli.servers;

import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.ClusterBodies.ServerMember;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class ServerMembers extends ApiCommand {
    private final UiFlag ui = uiFlag();

    private record Trees(List<Object> members) {}

    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);
    private final Map<String, String> leaderByRegion = new HashMap<>();

    ServerMembers(Terminal terminal) {
        super(terminal, "", "Lists the servers of all regions, and says which are the leaders.");
    }

    @Override
    protected int execute(List<String> arguments) {
        ui.open("servers");
        Response reply = api().at("/v1/agent/members").get();
        if (format.isChosen()) return format.print(reply.as(Trees.class).members(), ServerMember.class);
        List<ServerMember> members = reply.as(ClusterBodies.Members.class).members().stream()
                .sorted(Comparator.comparing(ServerMember::name))
                .toList();
        terminal.println(Table.<ServerMember>of(members)
                .column("Name", ServerMember::name)
                .column("Address", ServerMember::addr)
                .column("Port", ServerMember::port)
                .column("Status", ServerMember::status)
                .column("Leader", this::isLeader)
                .column("Raft Version", member -> member.tags().get("raft_vsn"))
                .column("Build", member -> member.tags().get("build"))
                .column("Datacenter", member -> member.tags().get("dc"))
                .column("Region", member -> member.tags().get("region"))
                .columnIf(verbose.isOn(), "Tags", member -> member.tags().entrySet()));
        return 0;
    }

    private boolean isLeader(ServerMember member) {
        if (!member.status().equals("alive")) return false;
        String leader = leaderByRegion.computeIfAbsent(member.tags().getOrDefault("region", ""), this::leaderOf);
        String host = member.tags().getOrDefault("rpc_addr", member.addr());
        return leader.replace("[", "")
                .replace("]", "")
                .equals(host + ":" + member.tags().get("port"));
    }

    private String leaderOf(String region) {
        try {
            return api().inRegion(region).at("/v1/status/leader").get(String.class);
        } catch (ApiException e) {
            terminal.warn("The leader of region " + Text.quote(region) + " is not known: " + e.getMessage());
            return "";
        }
    }
}
