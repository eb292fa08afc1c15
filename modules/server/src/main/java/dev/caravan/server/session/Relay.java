package dev.caravan.server.session;

import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.StreamHandler;
import dev.caravan.server.Server;
import dev.caravan.state.Refusal;
import java.io.IOException;
import java.util.Optional;

/** Passes a stream on to the leader unread, so that a node may dial any server. */
final class Relay {
    private Relay() {}

    /** Serves the stream here while this server leads. */
    static StreamHandler toLeader(Server server, String name, StreamHandler here) {
        return (stream, caller) -> {
            Optional<MessageStream> leader;
            try {
                leader = server.openToLeader(name);
            } catch (Refusal refusal) {
                throw new IOException(refusal.reason(), refusal);
            }
            if (leader.isEmpty()) here.handle(stream, caller);
            else join(stream, leader.get());
        };
    }

    private static void join(MessageStream node, MessageStream leader) throws IOException {
        try (leader) {
            Thread.ofVirtual().name("relay").start(() -> {
                try {
                    copy(node, leader);
                    leader.finishSending();
                } catch (IOException _) {
                    leader.close();
                }
            });
            copy(leader, node);
        }
    }

    private static void copy(MessageStream from, MessageStream to) throws IOException {
        for (byte[] message = from.receive(); message != null; message = from.receive()) to.send(message);
    }
}
