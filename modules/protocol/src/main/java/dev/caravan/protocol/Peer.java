package dev.caravan.protocol;

import java.io.IOException;

/** Another agent, or this one, to which streams can be opened. Safe for any thread. */
public interface Peer extends AutoCloseable {

    /**
     * Opens a stream to the handler of that name. If there is none, the stream fails.
     *
     * @throws IOException if the peer cannot be reached
     */
    MessageStream open(String name) throws IOException;

    /** Abandons every stream opened here, and drops the connection. */
    @Override
    void close();
}
