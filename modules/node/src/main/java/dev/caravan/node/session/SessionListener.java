package dev.caravan.node.session;

import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.protocol.MessageStream;
import java.io.IOException;

/** Hears what a {@link Session} receives, on the session's thread. */
public interface SessionListener {
    void assigned(ServerMessage.Assignments assignments);

    /** A server has accepted the node, or has been lost. */
    default void connectionChanged(boolean connected) {}

    /** An attempt or a session has ended for this reason. Another attempt follows. */
    default void failed(String reason) {}

    default void answered(Query query, Answer answer) {}

    /** Serves an HTTP request that a server passes on. It has a thread of its own; the stream is closed afterwards. */
    default void serveTunnel(MessageStream stream) throws IOException {}
}
