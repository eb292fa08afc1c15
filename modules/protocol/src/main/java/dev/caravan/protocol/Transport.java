package dev.caravan.protocol;

import dev.caravan.text.HostPort;
import dev.caravan.tls.AgentTls;
import dev.caravan.tls.Names;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How one agent connects to others, and they to it. A peer's streams share one connection, which is dialled by the
 * first open, and again, with no back-off, by the first one after a failure. With TLS, a peer that is not the kind of
 * server that was asked for is unreachable. Addresses are {@code host:port} or {@code [ipv6]:port}; another form is an
 * {@link IllegalArgumentException}. Safe for any thread.
 */
public final class Transport {
    private final String region;
    private final ConnectionLimits limits;
    private final Set<Runnable> hangUps = ConcurrentHashMap.newKeySet();
    private volatile @Nullable AgentTls tls;

    /** @param tls null for none */
    public Transport(String region, @Nullable AgentTls tls, ConnectionLimits limits) {
        this.region = region;
        this.tls = tls;
        this.limits = limits;
    }

    /** With neither TLS nor limits. */
    public static Transport plain(String region) {
        return new Transport(region, null, ConnectionLimits.NONE);
    }

    /** A server of this agent's own region. */
    public Peer ownServer(String address) {
        return serverOf(region, address);
    }

    public Peer serverOf(String expectedRegion, String address) {
        HostPort target = HostPort.parse(address, 0);
        if (target.port() == 0) throw new IllegalArgumentException("the address \"" + address + "\" has no port");
        return new GrpcPeer(this, expectedRegion, target);
    }

    /** A server whose region is not known yet. */
    public Peer anyServer(String address) {
        return serverOf("", address);
    }

    /** For new connections. Those that exist end only if someone has lost the trust that they were made on. */
    public void use(@Nullable AgentTls next) {
        AgentTls before = tls;
        tls = next;
        if (!AgentTls.keepsTrust(before, next)) hangUps.forEach(Runnable::run);
    }

    /** Null unless RPC is to be encrypted. */
    @Nullable
    AgentTls tls() {
        AgentTls current = tls;
        return current != null && current.policy().rpc() ? current : null;
    }

    ConnectionLimits limits() {
        return limits;
    }

    /** The ways to end each open connection, which its owner adds and removes. */
    Set<Runnable> hangUps() {
        return hangUps;
    }

    /** The narrowest circle that a trusted certificate with these names is in, if any. */
    Optional<Audience> standingOf(Names names) {
        if (names.include(Names.ofRole("server", region))) return Optional.of(Audience.OWN_SERVERS);
        if (names.includeAServer()) return Optional.of(Audience.ANY_SERVER);
        return names.include(Names.ofRole("client", region)) ? Optional.of(Audience.ANY_AGENT) : Optional.empty();
    }

    String region() {
        return region;
    }
}
