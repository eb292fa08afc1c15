package dev.caravan.server;

import dev.caravan.cluster.NotLeaderException;
import dev.caravan.cluster.ReplicatedLog;
import dev.caravan.server.leader.Heartbeats;
import dev.caravan.server.leader.Leader;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that runs the {@link Leader} for one term. It takes turns at requests, scheduling and duties, and keeps one
 * batch in the log: whatever is decided while that is written goes into the next, so a busy server makes few, large
 * writes. A request is answered once all that it saw has committed.
 */
final class LeaderLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderLoop.class);

    /** How long scheduling may keep requests waiting, apart from the plan at hand. */
    private static final long TURN_NANOS = Duration.ofMillis(5).toNanos();

    private static final Duration LONGEST_SLEEP = Duration.ofSeconds(1);

    private final ReplicatedLog log;
    private final Replica replica;
    private final Function<State, Leader> newLeader;
    /** Each has a caller who waits: an API request, of which an agent admits only so many, or a node's session. */
    private final Queue<Request<?>> requests = new ConcurrentLinkedQueue<>();

    private final Deque<Request<?>> decided = new ArrayDeque<>();
    private final Thread thread = Thread.ofPlatform().name("leader").daemon().unstarted(this::run);
    private CompletableFuture<?> inFlight = CompletableFuture.completedFuture(null);
    private volatile Leader leader;
    private volatile boolean closed;

    private static final class Request<T> {
        final Function<Leader, T> work;
        final CompletableFuture<T> reply = new CompletableFuture<>();
        Runnable answer = () -> {};

        /** The state that it saw. */
        long index;

        Request(Function<Leader, T> work) {
            this.work = work;
        }

        void decide(Leader leader) {
            try {
                T result = work.apply(leader);
                answer = () -> reply.complete(result);
            } catch (RuntimeException | StackOverflowError e) {
                answer = () -> reply.completeExceptionally(e);
            }
            index = leader.state().index();
        }

        void finish(boolean committed) {
            if (committed) {
                answer.run();
            } else {
                reply.completeExceptionally(Refusal.unavailable(
                        "leadership was lost before the request was confirmed, so it may or may not take effect"));
            }
        }
    }

    LeaderLoop(ReplicatedLog log, Replica replica, Function<State, Leader> newLeader) {
        this.log = log;
        this.replica = replica;
        this.newLeader = newLeader;
        leader = newLeader.apply(replica.state());
    }

    void start() {
        thread.start();
    }

    Heartbeats heartbeats() {
        return leader.heartbeats();
    }

    <T> CompletableFuture<T> submit(Function<Leader, T> work) {
        Request<T> request = new Request<>(work);
        requests.add(request);
        LockSupport.unpark(thread);
        if (closed) failAll(requests);
        return request.reply;
    }

    private void run() {
        while (!closed) {
            try {
                turn();
            } catch (RuntimeException | StackOverflowError e) {
                startOver(e);
            }
        }
        failAll(decided);
        failAll(requests);
    }

    private void turn() {
        Leader current = leader;
        for (int waiting = requests.size(); waiting > 0 && !current.hasFullBatch(); waiting--) {
            Request<?> request = requests.poll();
            if (request == null) break;
            request.decide(current);
            decided.add(request);
        }
        boolean hasMore = true;
        for (long start = System.nanoTime();
                hasMore && !current.hasFullBatch() && System.nanoTime() - start < TURN_NANOS; ) {
            hasMore = current.scheduleOne();
        }
        Instant next = runDuties(current);
        if (inFlight.isDone()) flush(current);
        if (current.hasFullBatch()) {
            LockSupport.parkNanos(LONGEST_SLEEP.toNanos()); // until the log has caught up
        } else if (!hasMore && requests.isEmpty()) {
            Instant now = current.now();
            LockSupport.parkNanos(
                    Duration.between(now, next.isAfter(now.plus(LONGEST_SLEEP)) ? now.plus(LONGEST_SLEEP) : next)
                            .toNanos());
        }
    }

    /** A refusal has changed nothing, so one duty's mistake need not cost everyone's requests. */
    private static Instant runDuties(Leader current) {
        try {
            return current.runDuties();
        } catch (Refusal refusal) {
            LOG.error("the leader's own command was refused: {}", refusal.reason());
            return Instant.MAX;
        }
    }

    private void flush(Leader current) {
        inFlight.join(); // throws if the last batch did not commit, and so nothing after it can
        Leader.Batch batch = current.takeBatch().orElse(null);
        long index = batch == null
                ? current.state().index()
                : batch.steps().getLast().state().index();
        List<Request<?>> covered = new ArrayList<>();
        while (!decided.isEmpty() && decided.getFirst().index <= index) covered.add(decided.removeFirst());
        if (batch == null && covered.isEmpty()) return;
        // Even an answer that changed nothing holds only if this server still leads.
        inFlight = (batch == null ? log.barrier() : append(batch)).whenComplete((_, failure) -> {
            covered.forEach(request -> request.finish(failure == null));
        });
        var _ = inFlight.whenComplete((_, _) -> LockSupport.unpark(thread));
    }

    private CompletableFuture<Void> append(Leader.Batch batch) {
        replica.expect(batch);
        return log.append(batch.entry()).thenAccept(followed -> {
            if (!Boolean.TRUE.equals(followed)) throw new NotLeaderException("another leader wrote in between");
        });
    }

    /** Drops all that has not committed, and leads on from what has, unless the term ends meanwhile. */
    private void startOver(Throwable cause) {
        if (!(cause.getCause() instanceof NotLeaderException))
            LOG.error("the leader's loop failed, and starts over", cause);
        failAll(decided);
        inFlight.exceptionally(_ -> null).join();
        inFlight = CompletableFuture.completedFuture(null);
        long resume = System.nanoTime() + LONGEST_SLEEP.toNanos();
        while (!closed && System.nanoTime() - resume < 0) LockSupport.parkNanos(resume - System.nanoTime());
        if (!closed) leader = newLeader.apply(replica.state());
    }

    private static void failAll(Queue<Request<?>> queue) {
        for (Request<?> request = queue.poll(); request != null; request = queue.poll()) request.finish(false);
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }
}
