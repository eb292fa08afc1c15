package dev.caravan.protocol;

import java.io.IOException;
import java.net.InetSocketAddress;

/** Another agent, or this one, to which streams can be opened. Safe for any thread. */
public interface Peer extends AutoCloseable {
    /**
     * A peer whose streams share one connection. It is dialled by the first {@link #open}, and again, with no back-off,
     * by the first one after a failure.
     */
    static Peer at(String host, int port) {
        return new GrpcPeer(host, port);
    }

    /**
     * As {@link #at(String, int)}, for {@code host:port} or {@code [ipv6]:port}.
     *
     * @throws IllegalArgumentException if the address has another form
     */
    static Peer at(String address) {
        InetSocketAddress parsed = Addresses.parse(address);
        return at(parsed.getHostString(), parsed.getPort());
    }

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
