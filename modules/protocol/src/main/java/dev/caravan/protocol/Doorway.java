package dev.caravan.protocol;

import static java.util.Objects.requireNonNull;

import dev.caravan.text.HostPort;
import dev.caravan.tls.AgentTls;
import dev.caravan.tls.Names;
import io.grpc.Attributes;
import io.grpc.Grpc;
import io.grpc.ServerTransportFilter;
import io.grpc.netty.shaded.io.grpc.netty.GrpcHttp2ConnectionHandler;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiationEvent;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiator;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiators;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandler;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.util.AsciiString;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each new connection through the limits and TLS, and decides once who is at its other end. */
final class Doorway extends ServerTransportFilter implements InternalProtocolNegotiator.ProtocolNegotiator {
    /** A connection has one of these two. */
    static final Attributes.Key<Caller> CALLER = Attributes.Key.create("caller");

    static final Attributes.Key<String> REFUSAL = Attributes.Key.create("refusal");

    private static final Logger LOG = LoggerFactory.getLogger(Doorway.class);
    private static final byte TLS_HANDSHAKE = 0x16;

    private record Ends(
            @Nullable SocketAddress local, @Nullable SocketAddress remote) {}

    private final Transport transport;
    private final ConnectionCounts counts;
    private final Map<Ends, Arrival> arriving = new ConcurrentHashMap<>();

    Doorway(Transport transport) {
        this.transport = transport;
        counts = new ConnectionCounts(transport.limits().perClient());
    }

    @Override
    public AsciiString scheme() {
        return AsciiString.of("http");
    }

    @Override
    public ChannelHandler newHandler(GrpcHttp2ConnectionHandler grpc) {
        return new Arrival(grpc);
    }

    @Override
    public void close() {}

    @Override
    public Attributes transportReady(Attributes known) {
        var remote = (InetSocketAddress) requireNonNull(known.get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
        Arrival arrival = arriving.get(new Ends(known.get(Grpc.TRANSPORT_ATTR_LOCAL_ADDR), remote));
        if (arrival == null) return refusing(known, "the connection is closing");
        SSLSession session = known.get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
        boolean namesCount =
                session != null && arrival.tls != null && arrival.tls.policy().verifyServerHostname();
        Optional<Audience> standing =
                namesCount ? standingOf(requireNonNull(session)) : Optional.of(Audience.OWN_SERVERS);
        // Clients that share a server's address must not be able to crowd it out.
        boolean isProvenServer = namesCount
                && standing.filter(circle -> circle != Audience.ANY_AGENT).isPresent();
        if (arrival.verdict != ConnectionCounts.Verdict.SERVE && !isProvenServer) {
            return refusing(
                    known,
                    "too many connections from %s: the server's limits.%s is %d"
                            .formatted(
                                    remote.getHostString(),
                                    RpcServer.LIMIT_SETTING,
                                    transport.limits().perClient()));
        }

        if (standing.isEmpty()) {
            return refusing(
                    known,
                    "Permission denied: the certificate is not a server's, nor valid for "
                            + Names.ofRole("client", transport.region()));
        }
        arrival.isAdmitted = true;
        return known.toBuilder()
                .set(CALLER, new Caller(HostPort.text(remote.getHostString(), remote.getPort()), standing.get()))
                .build();
    }

    /** From the front of the pipeline, since gRPC's handler would wait for the open streams to end. */
    private static void closeAtOnce(Channel channel) {
        ChannelHandlerContext front = channel.pipeline().firstContext();
        var _ = front == null ? channel.close() : front.close();
    }

    private static Attributes refusing(Attributes known, String reason) {
        LOG.debug("refusing {}: {}", known.get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR), reason);
        return known.toBuilder().set(REFUSAL, reason).build();
    }

    private Optional<Audience> standingOf(SSLSession session) {
        try {
            return transport.standingOf(Names.of((X509Certificate) session.getPeerCertificates()[0]));
        } catch (SSLPeerUnverifiedException _) {
            return Optional.empty();
        }
    }

    /** Leads a connection's pipeline until its first byte tells whether it speaks TLS. Its event loop owns it. */
    private final class Arrival extends ChannelInboundHandlerAdapter {
        private final GrpcHttp2ConnectionHandler grpc;
        private ConnectionCounts.Verdict verdict = ConnectionCounts.Verdict.DROP;
        private @Nullable AgentTls tls;
        private boolean isAdmitted;

        Arrival(GrpcHttp2ConnectionHandler grpc) {
            this.grpc = grpc;
        }

        @Override
        public void handlerAdded(ChannelHandlerContext context) {
            Channel channel = context.channel();
            Runnable hangUp = () -> closeAtOnce(channel);
            if (!(channel.remoteAddress() instanceof InetSocketAddress remote)) {
                hangUp.run();
                return;
            }
            var ends = new Ends(channel.localAddress(), remote);
            verdict = counts.admit(remote.getAddress());
            arriving.put(ends, this);
            transport.hangUps().add(hangUp);
            var _ = channel.closeFuture().addListener(_ -> {
                counts.release(remote.getAddress(), verdict);
                arriving.remove(ends, this);
                transport.hangUps().remove(hangUp);
            });
            Duration patience = verdict == ConnectionCounts.Verdict.SERVE
                    ? transport.limits().handshakeTimeout()
                    : ConnectionCounts.REFUSAL_TIME;
            if (verdict == ConnectionCounts.Verdict.DROP) hangUp.run();
            else if (patience.isPositive()) {
                var _ = channel.eventLoop()
                        .schedule(
                                () -> {
                                    if (!isAdmitted) hangUp.run();
                                },
                                patience.toNanos(),
                                TimeUnit.NANOSECONDS);
            }
        }

        /** gRPC's signal to start is passed on only when there is a handler for it. */
        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {}

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = (ByteBuf) message;
            AgentTls current = transport.tls();
            boolean speaksTls = bytes.getByte(bytes.readerIndex()) == TLS_HANDSHAKE;
            if (speaksTls
                    ? current == null
                    : current != null && !current.policy().rpcUpgradeMode()) {
                LOG.debug(
                        "refusing {}: only one end has tls.rpc on",
                        context.channel().remoteAddress());
                bytes.release();
                var _ = context.close();
                return;
            }
            tls = current;
            InternalProtocolNegotiator.ProtocolNegotiator next = speaksTls && current != null
                    ? InternalProtocolNegotiators.serverTls(GrpcTls.accepting(current))
                    : InternalProtocolNegotiators.serverPlaintext();
            context.pipeline().addAfter(context.name(), null, next.newHandler(grpc));
            context.fireUserEventTriggered(InternalProtocolNegotiationEvent.getDefault());
            context.pipeline().remove(this).fireChannelRead(bytes);
        }
    }
}
