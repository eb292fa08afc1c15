package dev.caravan.server.session;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Keeps the traffic of a busy fleet from crowding out all else.
 *
 * <p>Feeds take turns at building messages, and each rests after one for longer the more of them are at work, so that a node
 * gets a few full messages instead of one for each job. A feed that has been quiet sends at once, as does one with more important work than it last sent. And only so many reports are
 * with the leader at a time, so that a user's request never waits behind the whole fleet's.
 */
final class FleetPace {
    /** With its report and that one's acknowledgement, a message costs the servers about a tenth of this much CPU. */
    private static final Duration BUDGET_PER_MESSAGE = Duration.ofMillis(4);

    private static final int MOST_FEEDS_COUNTED = 5000;
    private static final int REPORTS_AT_ONCE = 4000;

    private final Semaphore reports = new Semaphore(REPORTS_AT_ONCE, true);
    private final Semaphore turns =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);
    private final AtomicInteger busy = new AtomicInteger();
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

    void whileBusy(Runnable sending) {
        busy.incrementAndGet();
        try {
            sending.run();
        } finally {
            busy.decrementAndGet();
        }
    }

    <T> T inTurn(Supplier<T> work) {
        turns.acquireUninterruptibly();
        try {
            return work.get();
        } finally {
            turns.release();
        }
    }

    Duration rest() {

        return restPerBusyFeed.multipliedBy(Math.min(busy.get() - 1, MOST_FEEDS_COUNTED));
    }
}
