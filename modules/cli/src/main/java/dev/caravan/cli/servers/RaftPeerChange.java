package dev.caravan.cli.servers;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.util.List;
import java.util.function.Consumer;

/** A request about one server, which is named by its ID or its address. */
final class RaftPeerChange extends ApiCommand {
    private final Option<String> id = options.text("peer-id", "id", "The server's ID, from list-peers.");
    private final Option<String> address =
            options.text("peer-address", "host:port", "Its RPC address, in place of the ID.");
    private final Consumer<Call> send;
    private final String route;
    private final String done;

    private RaftPeerChange(Terminal terminal, String description, String route, Consumer<Call> send, String done) {
        super(terminal, "", description);
        options.exclusive(id, address);
        this.route = route;
        this.send = send;
        this.done = done;
    }

    static RaftPeerChange remove(Terminal terminal) {
        return new RaftPeerChange(
                terminal,
                "Takes a server out of the quorum. One that is alive is soon added again.",
                "/v1/operator/raft/peer",
                Call::delete,
                "Removed peer with");
    }

    static RaftPeerChange transfer(Terminal terminal) {
        return new RaftPeerChange(
                terminal,
                "Makes another voter the leader, once it has the whole log.",
                "/v1/operator/raft/transfer-leadership",
                Call::put,
                "Transferred leadership to peer with");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (id.get().isEmpty() && address.get().isEmpty())
            throw new UsageException("Name the server with -peer-id or -peer-address");
        send.accept(api().at(route).with("id", id.get()).with("address", address.get()));
        terminal.println(
                done + (id.get().isEmpty() ? " address " + Text.quote(address.get()) : " id " + Text.quote(id.get())));
        return 0;
    }
}
