package dev.caravan.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Streams behave alike within a process and across the network. */
@Timeout(120)
class MessageStreamTest {
    private final RpcServer server = new RpcServer();
    private final List<Peer> peers = new ArrayList<>();

    enum Route {
        LOCAL,
        NETWORK
    }

    @BeforeEach
    void serveEcho() {
        server.register("echo", Audience.ANY_AGENT, MessageStreamTest::echo);
    }

    @AfterEach
    void stop() {
        peers.forEach(Peer::close);
        server.close();
    }

    @ParameterizedTest
    @EnumSource
    void messagesOfAnySizeArriveInOrderAndTheStreamEndsCleanly(Route route) throws IOException {
        try (MessageStream stream = peer(route).open("echo")) {
            for (int size : new int[] {0, 1, 70_000, MessageStream.MAX_MESSAGE_BYTES}) {
                byte[] message = new byte[size];
                Arrays.fill(message, (byte) 7);
                stream.send(message);
                assertThat(Arrays.equals(stream.receive(), message)).isTrue();
            }
            assertThatThrownBy(() -> stream.send(new byte[MessageStream.MAX_MESSAGE_BYTES + 1]))
                    .hasMessageContaining("over the limit");
            stream.finishSending();
            assertThat(stream.receive()).isNull();
        }
    }

    @ParameterizedTest
    @EnumSource
    void handlerThatHasFinishedSendingStillReceives(Route route) throws Exception {
        var received = new CompletableFuture<byte[]>();
        server.register("upload", Audience.ANY_AGENT, (stream, _) -> {
            stream.finishSending();
            received.complete(stream.receive());
        });
        MessageStream stream = peer(route).open("upload");
        assertThat(stream.receive()).isNull();
        stream.send(new byte[] {1});
        assertThat(received.get()).containsExactly(1);
    }

    @ParameterizedTest
    @EnumSource
    void handlersFailureFollowsItsMessages(Route route) throws IOException {
        server.register("fail", Audience.ANY_AGENT, (stream, _) -> {
            for (int i = 0; i < 20; i++) stream.send(new byte[] {1});
            throw new IOException("no such filé");
        });
        Peer peer = peer(route);
        MessageStream stream = peer.open("fail");
        for (int i = 0; i < 20; i++) assertThat(stream.receive()).containsExactly(1);
        assertThatThrownBy(stream::receive).hasMessage("no such filé");
        assertThatThrownBy(() -> peer.open("nothing").receive()).hasMessageContaining("does not serve \"nothing\"");
    }

    @ParameterizedTest
    @EnumSource
    void unreadStreamHoldsBackItsSenderAndNoOtherStream(Route route) throws Exception {
        var sentMegabytes = new AtomicInteger();
        var ended = new CountDownLatch(1);
        server.register("flood", Audience.ANY_AGENT, (stream, _) -> {
            stream.whenEnded(ended::countDown);
            while (sentMegabytes.incrementAndGet() < 1000) stream.send(new byte[1 << 20]);
        });
        Peer peer = peer(route);
        try (MessageStream flood = peer.open("flood")) {
            assertThat(flood.receive()).isNotNull();
            for (int i = 0; i < 100; i++) assertEchoes(peer);
            assertThat(sentMegabytes).hasValueLessThan(16);
        }
        ended.await();
    }

    @ParameterizedTest
    @EnumSource
    void silenceTimesOutAndShutdownFailsTheStream(Route route) throws IOException {
        MessageStream stream = peer(route).open("echo");
        assertThatThrownBy(() -> stream.receive(Duration.ofMillis(5))).isInstanceOf(SocketTimeoutException.class);
        server.close();
        assertThatThrownBy(stream::receive).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> stream.send(new byte[1])).isInstanceOf(IOException.class);
    }

    @Test
    void peerReconnectsAsSoonAsItsServerIsBack() throws IOException {
        InetSocketAddress address;
        try (RpcServer first = new RpcServer()) {
            address = first.listen(loopback());
        }
        Peer peer = connect(address);
        for (int i = 0; i < 5; i++) {
            assertThatThrownBy(() -> peer.open("echo"))
                    .hasMessage("cannot connect to 127.0.0.1:%d: Connection refused", address.getPort());
        }
        server.listen(address);
        assertEchoes(peer);
    }

    @Test
    void busyPortIsNamed() throws IOException {
        InetSocketAddress address = server.listen(loopback());
        try (RpcServer second = new RpcServer()) {
            assertThatThrownBy(() -> second.listen(address))
                    .hasMessage("cannot listen for RPC on 127.0.0.1:%d: address already in use", address.getPort());
        }
    }

    @Test
    void handlerIsToldWhoCalls() throws IOException {
        server.register(
                "who",
                Audience.ANY_AGENT,
                (stream, caller) -> stream.send(caller.address().getBytes(UTF_8)));
        assertThat(peer(Route.NETWORK).open("who").receive()).asString(UTF_8).startsWith("127.0.0.1:");
    }

    @Test
    void connectionsCostNoThreads() throws IOException {
        InetSocketAddress address = server.listen(loopback());
        assertEchoes(connect(address));
        int before = Thread.getAllStackTraces().size();
        int eventLoops = 4 * Runtime.getRuntime().availableProcessors();
        for (int i = 0; i < 200; i++) assertEchoes(connect(address));
        assertThat(Thread.getAllStackTraces().size()).isLessThan(before + eventLoops + 20);
    }

    private static void echo(MessageStream stream, Caller caller) throws IOException {
        for (byte[] message = stream.receive(); message != null; message = stream.receive()) stream.send(message);
    }

    private static void assertEchoes(Peer peer) throws IOException {
        try (MessageStream stream = peer.open("echo")) {
            stream.send(new byte[] {42});
            assertThat(stream.receive()).containsExactly(42);
        }
    }

    private Peer peer(Route route) throws IOException {
        return route == Route.LOCAL ? server.local() : connect(server.listen(loopback()));
    }

    private Peer connect(InetSocketAddress address) {
        peers.add(server.transport().ownServer("127.0.0.1:" + address.getPort()));
        return peers.getLast();
    }

    private static InetSocketAddress loopback() {
        return new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    }
}
