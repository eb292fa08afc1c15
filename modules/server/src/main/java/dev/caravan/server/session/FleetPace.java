package dev.caravan.server.session;

import java.time.Duration;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Keeps the traffic of a busy fleet from crowding out all else.
 *
 * <p>Feeds take turns at building messages. The more of them have news, the longer each rests after its last message, so
 * that a node gets a few full messages instead of one for each job. Only news that is as important counts, so urgent work
 * goes out at once. And only so many reports are with the leader at a time, so that a user's request never waits behind
 * the whole fleet's.
 */
final class FleetPace {
    /** With its report and that one's acknowledgement, a message costs the servers about a tenth of this much CPU. */
    private static final Duration BUDGET_PER_MESSAGE = Duration.ofMillis(4);

    private static final int MOST_FEEDS_COUNTED = 5000;
    private static final int REPORTS_AT_ONCE = 4000;

    private final Semaphore reports = new Semaphore(REPORTS_AT_ONCE, true);
    private final Semaphore turns =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);
    private final NavigableMap<Integer, Integer> busyByPriority = new TreeMap<>();
    private final Duration restPerBusyFeed;

    FleetPace() {
        this(BUDGET_PER_MESSAGE.dividedBy(Runtime.getRuntime().availableProcessors()));
    }

    FleetPace(Duration restPerBusyFeed) {
        this.restPerBusyFeed = restPerBusyFeed;
    }

    void storeReports(int count, Runnable storing) {
        int share = Math.min(count, REPORTS_AT_ONCE);
        reports.acquireUninterruptibly(share);
        try {
            storing.run();
        } finally {
            reports.release(share);
        }
    }

    /** A feed's most important news has changed. Zero stands for none. */
    synchronized void note(int priorityBefore, int priority) {
        if (priorityBefore > 0)
            busyByPriority.computeIfPresent(priorityBefore, (_, feeds) -> feeds > 1 ? feeds - 1 : null);
        if (priority > 0) busyByPriority.merge(priority, 1, Integer::sum);
    }

    <T> T inTurn(Supplier<T> work) {
        turns.acquireUninterruptibly();
        try {
            return work.get();
        } finally {
            turns.release();
        }
    }

    /** How long after its last message a feed with such news may send the next. */
    synchronized Duration rest(int priority) {
        int others = -1;
        for (int feeds : busyByPriority.tailMap(priority, true).values()) others += feeds;
        return restPerBusyFeed.multipliedBy(Math.clamp(others, 0, MOST_FEEDS_COUNTED));
    }
}
