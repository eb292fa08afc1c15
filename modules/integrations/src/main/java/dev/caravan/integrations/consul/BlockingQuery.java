package dev.caravan.integrations.consul;

import dev.caravan.integrations.http.Call;
import dev.caravan.integrations.http.Response;
import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Asks Consul one question again and again, and has it hold each answer back until that may differ. For one thread. */
public final class BlockingQuery {
    private static final int NOT_FOUND = 404;
    /** So that something which changes without pause does not keep Consul busy. */
    private static final Duration SHORTEST_ROUND = Duration.ofMillis(100);
    /** For the few questions that cannot block. */
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(15);
    /** Consul waits up to a sixteenth longer than it is asked to. */
    private static final int JITTER_SHARE = 16;

    private static final Duration MARGIN = Duration.ofSeconds(15);

    private final ConsulClient consul;
    private final Call call;
    private final Caller caller;
    private long index;
    private long notBeforeNanos = System.nanoTime();

    public BlockingQuery(ConsulClient consul, Call call, Caller caller) {
        this.consul = consul;
        this.call = call;
        this.caller = caller;
    }

    /** The first answer, and the first after a failure, comes at once. Its value is null if there is no such thing. */
    public Document next() throws IOException, InterruptedException {
        TimeUnit.NANOSECONDS.sleep(notBeforeNanos - System.nanoTime());
        notBeforeNanos = System.nanoTime() + SHORTEST_ROUND.toNanos();
        long asked = index;
        index = 0;
        Duration maxStale = consul.config().querying().maxStale();
        Response reply = ask(asked, maxStale.isPositive());
        if (number(reply, "X-Consul-LastContact") > maxStale.toMillis() && maxStale.isPositive()) reply = ask(0, false);
        Document answer = reply.status() == NOT_FOUND
                ? new Document(null)
                : reply.successful().json();
        long given = number(reply, "X-Consul-Index");
        if (given < 0) notBeforeNanos = System.nanoTime() + POLL_INTERVAL.toNanos();
        // An index falls when a snapshot is restored, and one of 0 would never block.
        else if (Math.max(1, given) >= asked) index = Math.max(1, given);
        return answer;
    }

    private Response ask(long after, boolean anyServer) throws IOException, InterruptedException {
        Call asking = anyServer ? call.query("stale", true) : call;
        if (after == 0) return consul.send(asking, caller);
        Duration wait = consul.config().querying().blockFor();
        return consul.send(
                asking.query("index", after)
                        .query("wait", wait.toMillis() + "ms")
                        .within(wait.plus(wait.dividedBy(JITTER_SHARE)).plus(MARGIN)),
                caller);
    }

    private static long number(Response reply, String header) {
        String text = reply.header(header);
        return text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
    }
}
