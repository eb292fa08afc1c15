package dev.caravan.cli.servers;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.ClusterBodies.RaftServer;
import java.util.List;

final class RaftListPeers extends ApiCommand {
    private final Option<Boolean> stale =
            options.flag("stale", "Let the server that is asked answer, which needs no leader.");

    RaftListPeers(Terminal terminal) {
        super(terminal, "", "Lists the servers that hold the region's log, and says which lead and vote.");
    }

    @Override
    protected int execute(List<String> arguments) {
        var configuration = api().at("/v1/operator/raft/configuration")
                .with("stale", stale.get())
                .get(ClusterBodies.RaftConfiguration.class);
        terminal.println(Table.<RaftServer>of(configuration.servers())
                .column("Node", RaftServer::node)
                .column("ID", RaftServer::id)
                .column("Address", RaftServer::address)
                .column("State", server -> server.leader() ? "leader" : "follower")
                .column("Voter", RaftServer::voter)
                .column("RaftProtocol", RaftServer::raftProtocol));
        return 0;
    }
}
