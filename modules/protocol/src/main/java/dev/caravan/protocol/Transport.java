package dev.caravan.protocol;

import java.net.InetSocketAddress;

/**
 * How one agent connects to others. A peer's streams share one connection, which is dialled by the first open, and
 * again, with no back-off, by the first one after a failure. With TLS, a peer that is not the kind of server that was
 * asked for is unreachable. Addresses are {@code host:port} or {@code [ipv6]:port}; another form is an
 * {@link IllegalArgumentException}. Safe for any thread.
 */
public final class Transport {
    private final String region;

    private Transport(String region) {
        this.region = region;
    }

    /** With neither TLS nor limits. */
    public static Transport plain(String region) {
        return new Transport(region);
    }

    /** A server of this agent's own region. */
    public Peer ownServer(String address) {
        return serverOf(region, address);
    }

    public Peer serverOf(String expectedRegion, String address) {
        return anyServer(address);
    }

    /** A server whose region is not known yet. */
    public Peer anyServer(String address) {
        InetSocketAddress parsed = Addresses.parse(address);
        return new GrpcPeer(parsed.getHostString(), parsed.getPort());
    }
}
