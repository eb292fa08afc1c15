package dev.caravan.node.session;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.Query;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a node still has to tell the servers, kept as state and not as a queue: a later report replaces an earlier one,
 * and a new connection starts from the whole. Safe for any thread.
 */
final class Outbox {
    /** Lets the reports of tasks that start together share a write to the log. */
    private static final long LINGER_NANOS = Duration.ofMillis(10).toNanos();

    private static final int MAX_BATCH = 2000;

    private final Supplier<NodeCredentials> credentials;
    private final boolean idle;
    private final Map<Id, AllocReport> unsent = new LinkedHashMap<>();
    private final Set<Query> watched = new LinkedHashSet<>();
    private final Set<NodeMessage> unanswered = new LinkedHashSet<>();
    private final Deque<NodeMessage> requests = new ArrayDeque<>();
    private NodeProfile profile;
    private boolean registrationDue;
    private Map<Id, AllocReport> inFlight = Map.of();
    private long sequence;
    private long reportsDueNanos;
    private long connection;

    /** Null until a server has answered the registration, before which nothing else is sent. */
    private @Nullable Duration heartbeatInterval;

    private long heartbeatDueNanos;

    Outbox(NodeProfile profile, Supplier<NodeCredentials> credentials, boolean idle) {
        this.credentials = credentials;
        this.profile = profile;
        this.idle = idle;
    }

    synchronized void register(NodeProfile changed) {
        profile = changed;
        registrationDue = true;
        notifyAll();
    }

    synchronized void report(Id allocation, AllocReport report) {
        if (unsent.isEmpty()) {
            reportsDueNanos = System.nanoTime() + LINGER_NANOS;
            notifyAll();
        }
        unsent.put(allocation, report);
    }

    synchronized boolean isUnacknowledged(Id allocation) {
        return unsent.containsKey(allocation) || inFlight.containsKey(allocation);
    }

    synchronized void watch(Query query) {
        if (watched.add(query)) requests.add(new NodeMessage.Watch(query));
        notifyAll();
    }

    synchronized void unwatch(Query query) {
        if (watched.remove(query)) requests.add(new NodeMessage.Unwatch(query));
        notifyAll();
    }

    /** Sends this in every session, until {@link #stopAsking}. */
    synchronized void keepAsking(NodeMessage request) {
        unanswered.add(request);
        requests.add(request);
        notifyAll();
    }

    /** Sends this in the present session only. */
    synchronized void ask(NodeMessage request) {
        requests.add(request);
        notifyAll();
    }

    synchronized void stopAsking(NodeMessage.Sign request) {
        unanswered.remove(request);
    }

    synchronized void acknowledge(long acknowledged) {
        if (acknowledged == sequence) inFlight = Map.of();
        notifyAll();
    }

    synchronized void alive(Duration interval) {
        long due = System.nanoTime() + interval.toNanos();
        if (heartbeatInterval == null || due - heartbeatDueNanos < 0) heartbeatDueNanos = due;
        heartbeatInterval = interval;
        notifyAll();
    }

    /** Ends the present connection's turn, makes everything due again, and returns the next connection's number. */
    synchronized long reset() {
        inFlight.forEach(unsent::putIfAbsent);
        inFlight = Map.of();
        requests.clear();
        requests.addAll(unanswered);
        watched.forEach(query -> requests.add(new NodeMessage.Watch(query)));
        registrationDue = true;
        heartbeatInterval = null;
        notifyAll();
        return ++connection;
    }

    /** Waits for the next message that is due. Returns null once that connection has had its turn. */
    synchronized @Nullable NodeMessage take(long ofConnection) throws InterruptedException {
        while (connection == ofConnection) {
            if (registrationDue) {
                registrationDue = false;
                return new NodeMessage.Register(profile, credentials.get(), idle);
            }
            if (heartbeatInterval == null) {
                wait();
                continue;
            }
            long now = System.nanoTime();
            long waitNanos = heartbeatDueNanos - now;
            if (waitNanos <= 0) {
                heartbeatDueNanos = now + heartbeatInterval.toNanos();
                return new NodeMessage.Heartbeat();
            }
            if (!requests.isEmpty()) return requests.remove();
            if (inFlight.isEmpty() && !unsent.isEmpty()) {
                if (reportsDueNanos - now <= 0) return nextBatch();
                waitNanos = Math.min(waitNanos, reportsDueNanos - now);
            }
            TimeUnit.NANOSECONDS.timedWait(this, waitNanos);
        }
        return null;
    }

    private NodeMessage nextBatch() {
        var batch = new LinkedHashMap<Id, AllocReport>();
        unsent.entrySet().stream().limit(MAX_BATCH).forEach(entry -> batch.put(entry.getKey(), entry.getValue()));
        batch.keySet().forEach(unsent::remove);
        inFlight = batch;
        return new NodeMessage.Reports(++sequence, batch);
    }
}
