package dev.caravan.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.text.HostPort;
import dev.caravan.tls.AgentTls;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A peer across the network. All peers of a process share gRPC's event loops, so a connection costs no thread. */
final class GrpcPeer implements Peer {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);

    private final Transport transport;
    private final String region;
    private final HostPort address;
    private final Runnable hangUp = this::hangUp;
    private @Nullable ManagedChannel channel;
    private boolean closed;

    /** While a cluster is being moved to TLS, each failure changes the way in which the peer is dialled. */
    private boolean triesPlainText;

    /** @param region that of the server that is expected; empty for any */
    GrpcPeer(Transport transport, String region, HostPort address) {
        this.transport = transport;
        this.region = region;
        this.address = address;
    }

    @Override
    public MessageStream open(String name) throws IOException {
        ManagedChannel used = channel();
        Outgoing stream = new Outgoing(used.newCall(Wire.method(name), CallOptions.DEFAULT));
        stream.start();
        try {
            stream.awaitWritable(CONNECT_TIMEOUT.toNanos());
        } catch (IOException e) {
            stream.close();
            if (e instanceof SocketTimeoutException) discard(used);
            throw new IOException("cannot connect to " + address + ": " + e.getMessage(), e);
        }
        String failure = stream.connectFailure;
        if (failure != null) {
            discard(used);
            throw new IOException("cannot connect to " + address + ": " + failure
                    + (failure.contains("closed") || failure.contains("reset")
                            ? ". Check that both ends agree on tls.rpc"
                            : ""));
        }
        return stream;
    }

    @Override
    public synchronized void close() {
        closed = true;
        hangUp();
    }

    private synchronized void hangUp() {
        if (channel != null) channel.shutdownNow();
        channel = null;
        transport.hangUps().remove(hangUp);
    }

    private synchronized ManagedChannel channel() throws IOException {
        if (closed) throw new IOException("the connection to " + address + " is closed");
        if (channel != null && channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) discard(channel);
        if (channel == null) channel = dial();
        return channel;
    }

    /** A failed channel would back off, and keep the IP address that it was given. A new one does neither. */
    private synchronized void discard(ManagedChannel failed) {
        failed.shutdown();
        if (!failed.equals(channel)) return;
        channel = null;
        triesPlainText = !triesPlainText;
        transport.hangUps().remove(hangUp);
    }

    private ManagedChannel dial() throws IOException {
        InetSocketAddress resolved = address.socketAddress();
        if (resolved.isUnresolved()) throw new IOException("cannot connect to " + address + ": unknown host");
        Wire.quietGrpc();
        transport.hangUps().add(hangUp);
        AgentTls tls = transport.tls();
        NettyChannelBuilder builder = NettyChannelBuilder.forAddress(resolved);
        if (tls == null || (triesPlainText && tls.policy().rpcUpgradeMode())) builder.usePlaintext();
        else builder.sslContext(GrpcTls.dialling(tls, region));
        return builder.overrideAuthority("caravan")
                .directExecutor()
                .disableRetry()
                .flowControlWindow(Wire.WINDOW_BYTES)
                .maxInboundMessageSize(Wire.MAX_FRAME_BYTES)
                .keepAliveTime(Wire.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
                .build();
    }

    private final class Outgoing extends QueuedStream {
        private final ClientCall<Optional<byte[]>, Optional<byte[]>> call;
        private volatile @Nullable String connectFailure;

        Outgoing(ClientCall<Optional<byte[]>, Optional<byte[]>> call) {
            this.call = call;
        }

        void start() {
            call.start(new Listener(), new Metadata());
            call.request(Wire.READ_AHEAD);
        }

        @Override
        boolean isWritable() {
            return call.isReady();
        }

        @Override
        void write(byte[] message) {
            call.sendMessage(Optional.of(message));
        }

        @Override
        void writeFinish() {
            call.halfClose();
        }

        @Override
        void writeEnd(@Nullable String failure) {
            call.cancel("closed by its opener", null);
        }

        @Override
        void consumed(byte[] message) {
            call.request(1);
        }

        private final class Listener extends ClientCall.Listener<Optional<byte[]>> {
            private boolean connected;

            @Override
            public void onReady() {
                connected = true;
                wake();
            }

            @Override
            public void onMessage(Optional<byte[]> frame) {
                frame.ifPresentOrElse(Outgoing.this::onMessage, Outgoing.this::onFinish);
            }

            @Override
            public void onClose(Status status, Metadata trailers) {
                if (status.isOk()) {
                    onEnd(null);
                } else if (status.getCode() == Status.Code.ABORTED) {
                    onEnd(requireNonNullElse(status.getDescription(), "the handler failed"));
                } else {
                    String reason = describe(status);
                    if (!connected) connectFailure = reason;
                    onEnd("lost the connection to " + address + ": " + reason);
                }
            }

            private static String describe(Status status) {
                Throwable cause = status.getCause();
                if (cause != null) return Wire.reason(cause).replaceFirst(": \\S*/\\S+$", "");
                return requireNonNullElse(
                        status.getDescription(), status.getCode().name());
            }
        }
    }
}
