package dev.caravan.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Job;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.model.version.JobSpec;
import dev.caravan.state.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AssignmentFeedTest {
    private static final Id NODE = new Id(0, 0);

    private final BlockingQueue<byte[]> sent = new LinkedBlockingQueue<>();
    private final Semaphore taken = new Semaphore(0);
    private final FleetPace pace = new FleetPace(Duration.ofDays(1));
    private final AssignmentFeed feed = new AssignmentFeed(
            NODE,
            State::initial,
            pace,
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

        change(50, first);
        change(50, second, first);
        taken.release(3);
        assertThat(next()).isEqualTo(removalOf(first, second));

        change(50, second);
        assertThat(next()).isEqualTo(removalOf(second));
    }

    private void change(int priority, Id... ids) {
        Job job = JsonCodec.read(Job.class, "{\"Priority\": %d}".formatted(priority));
        var allocation = AllocationBuilder.builder().spec(new JobSpec(job, 0, 1, 1, Instant.EPOCH));
        feed.changed(Stream.of(ids).map(id -> allocation.id(id).build()).toList());
    }

    @Test
    void aFeedRestsOnlyWhileOthersHaveNewsThatIsAsImportant() throws Exception {
        Id[] ids = {new Id(0, 1), new Id(0, 2), new Id(0, 3), new Id(0, 4)};
        taken.release(4);
        feed.start();
        next();
        pace.note(0, 50);
        change(50, ids[0]);
        assertThat(sent.poll(50, TimeUnit.MILLISECONDS)).isNull();

        change(90, ids[1]);
        assertThat(next()).isEqualTo(removalOf(ids[0], ids[1]));
        change(90, ids[2]);
        assertThat(next()).isEqualTo(removalOf(ids[2]));

        pace.note(50, 0);
        change(50, ids[3]);
        assertThat(next()).isEqualTo(removalOf(ids[3]));
    }

    @Test
    void aClosedFeedHoldsUpNoOther() {
        pace.note(0, 50);
        change(50, new Id(0, 1));
        assertThat(pace.rest(50)).isEqualTo(Duration.ofDays(1));

        feed.close();
        change(50, new Id(0, 2));

        assertThat(pace.rest(50)).isZero();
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
