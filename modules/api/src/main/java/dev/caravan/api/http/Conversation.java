package dev.caravan.api.http;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Text messages to and from a user's WebSocket, which may end at another agent. Calls block; one thread receives. */
public interface Conversation {
    /** Answers a request by talking. It receives until the user has gone, so that nothing is left unread. */
    @FunctionalInterface
    interface Speaker {
        void talk(Conversation conversation);
    }

    /** @param message UTF-8 */
    void send(byte[] message) throws IOException;

    /** Null once the user has gone. */
    byte @Nullable [] receive();

    /** Tells the user that nothing follows, and why if {@code failure} is not empty. Only the first call counts. */
    void end(String failure);
}
