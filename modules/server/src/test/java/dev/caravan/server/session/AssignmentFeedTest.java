package dev.caravan.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.state.State;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class AssignmentFeedTest {
    private static final Id NODE = new Id(0, 0);

    private final BlockingQueue<byte[]> sent = new LinkedBlockingQueue<>();
    private final Semaphore taken = new Semaphore(0);
    private final AssignmentFeed feed = new AssignmentFeed(
            NODE,
            State::initial,
            new FleetPace(),
            message -> {
                sent.add(message);
                taken.acquireUninterruptibly();
            },
            _ -> {});

    private ServerMessage next() throws InterruptedException {
        return BinaryCodec.read(ServerMessage.class, sent.poll(60, TimeUnit.SECONDS));
    }

    private static ServerMessage removalOf(Id... ids) {
        return new ServerMessage.Assignments(false, List.of(), List.of(ids));
    }

    @Test
    void whatChangesWhileAMessageIsUnderWayGoesInOneAfterIt() throws InterruptedException {
        Id first = new Id(0, 1);
        Id second = new Id(0, 2);
        feed.start();
        assertThat(next()).isEqualTo(new ServerMessage.Assignments(true, List.of(), List.of()));

        feed.changed(List.of(first));
        feed.changed(List.of(second, first));
        taken.release(3);
        assertThat(next()).isEqualTo(removalOf(first, second));

        feed.changed(List.of(second));
        assertThat(next()).isEqualTo(removalOf(second));
    }

    @Test
    void aFeedThatFailsSaysSo() throws Exception {
        var cause = new IllegalStateException("no state");
        var failure = new CompletableFuture<RuntimeException>();

        new AssignmentFeed(
                        NODE,
                        () -> {
                            throw cause;
                        },
                        new FleetPace(),
                        sent::add,
                        failure::complete)
                .start();

        assertThat(failure.get(60, TimeUnit.SECONDS)).isSameAs(cause);
    }
}
