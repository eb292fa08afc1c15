package dev.caravan.protocol;

import static java.util.Objects.requireNonNull;

import dev.caravan.text.HostPort;
import io.grpc.HandlerRegistry;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Accepts connections on one address, and hands their streams to an {@link RpcServer}. */
final class GrpcListener {
    /** Every node of a cluster dials at once when its server comes back. */
    private static final int ACCEPT_BACKLOG = 4096;

    /** On one connection. A follower relays the sessions of all its nodes over one. */
    private static final int MAX_STREAMS = 100_000;

    private final Server server;

    private GrpcListener(Server server) {
        this.server = server;
    }

    static GrpcListener start(InetSocketAddress address, RpcServer handlers) throws IOException {
        String refusal = "cannot listen for RPC on " + HostPort.text(address.getHostString(), address.getPort()) + ": ";
        if (address.isUnresolved()) throw new IOException(refusal + "unknown host");
        Wire.quietGrpc();
        Doorway doorway = new Doorway(handlers.transport());
        Server server = NettyServerBuilder.forAddress(address)
                .protocolNegotiator(doorway)
                .addTransportFilter(doorway)
                .maxConcurrentCallsPerConnection(MAX_STREAMS)
                .directExecutor()
                .fallbackHandlerRegistry(new Registry(handlers))
                .withOption(ChannelOption.SO_BACKLOG, ACCEPT_BACKLOG)
                .flowControlWindow(Wire.WINDOW_BYTES)
                .maxInboundMessageSize(Wire.MAX_FRAME_BYTES)
                .keepAliveTime(2L * Wire.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
                .permitKeepAliveTime(1, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .build();
        try {
            return new GrpcListener(server.start());
        } catch (IOException e) {
            server.shutdownNow();
            throw new IOException(refusal + Wire.reason(e).toLowerCase(Locale.ROOT), e);
        }
    }

    int port() {
        return server.getPort();
    }

    void stop() {
        try {
            server.shutdownNow().awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static final class Registry extends HandlerRegistry {
        private final RpcServer handlers;

        Registry(RpcServer handlers) {
            this.handlers = handlers;
        }

        @Override
        public @Nullable ServerMethodDefinition<?, ?> lookupMethod(String method, @Nullable String authority) {
            return Wire.streamName(method)
                    .map(name -> ServerMethodDefinition.create(Wire.method(name), (call, _) -> accept(name, call)))
                    .orElse(null);
        }

        private ServerCall.Listener<Optional<byte[]>> accept(
                String name, ServerCall<Optional<byte[]>, Optional<byte[]>> call) {
            Incoming stream = new Incoming(call);
            Caller caller = call.getAttributes().get(Doorway.CALLER);
            if (caller == null) {
                stream.end(requireNonNull(call.getAttributes().get(Doorway.REFUSAL)));
            } else {
                call.request(Wire.READ_AHEAD);
                handlers.serve(name, stream, caller);
            }
            return stream.new Listener();
        }
    }

    private static final class Incoming extends QueuedStream {
        /** A reason travels in a header, and headers are small. */
        private static final int MAX_REASON_CHARS = 800;

        private final ServerCall<Optional<byte[]>, Optional<byte[]>> call;
        private boolean headersSent;

        Incoming(ServerCall<Optional<byte[]>, Optional<byte[]>> call) {
            this.call = call;
        }

        @Override
        boolean isWritable() {
            return call.isReady();
        }

        @Override
        void write(byte[] message) {
            writeFrame(Optional.of(message));
        }

        @Override
        void writeFinish() {
            writeFrame(Optional.empty());
        }

        private void writeFrame(Optional<byte[]> frame) {
            if (!headersSent) call.sendHeaders(new Metadata());
            headersSent = true;
            call.sendMessage(frame);
        }

        @Override
        void writeEnd(@Nullable String failure) {
            Status status = failure == null
                    ? Status.OK
                    : Status.ABORTED.withDescription(
                            failure.substring(0, Math.min(failure.length(), MAX_REASON_CHARS)));
            call.close(status, new Metadata());
        }

        @Override
        void consumed(byte[] message) {
            call.request(1);
        }

        private final class Listener extends ServerCall.Listener<Optional<byte[]>> {
            @Override
            public void onReady() {
                wake();
            }

            @Override
            public void onMessage(Optional<byte[]> frame) {
                frame.ifPresent(Incoming.this::onMessage);
            }

            @Override
            public void onHalfClose() {
                onFinish();
            }

            @Override
            public void onCancel() {
                onEnd("the caller hung up");
            }
        }
    }
}
