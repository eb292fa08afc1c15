package dev.caravan.cli.servers;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Text;
import dev.caravan.cli.variable.Lease;
import dev.caravan.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes snapshots at an interval for as long as it holds a lock, so that of several agents only one is at work. */
final class SnapshotSchedule {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotSchedule.class);
    private static final Duration LOCK_TTL = Duration.ofSeconds(15);
    private static final Duration LOCK_DELAY = Duration.ofSeconds(1);
    private static final Duration RENEWAL = LOCK_TTL.dividedBy(5);
    private static final Duration LOCK_RETRY = Duration.ofSeconds(2);

    /** A snapshot that failed is tried again sooner than a long interval would have it. */
    private static final Duration SNAPSHOT_RETRY = Duration.ofSeconds(10);

    private final ApiClient api;
    private final String lockPath;
    private final Duration interval;
    private final int maxFailures;
    private final Runnable snapshot;
    private volatile @Nullable Lease held;
    private Instant due = Instant.now();
    private String lastNews = "";

    /** @param maxFailures in a row, after which the lock is given up; zero for never */
    SnapshotSchedule(ApiClient api, String lockPath, Duration interval, int maxFailures, Runnable snapshot) {
        this.api = api;
        this.lockPath = lockPath;
        this.interval = interval;
        this.maxFailures = maxFailures;
        this.snapshot = snapshot;
    }

    /** @throws ApiException if the cluster refuses the lock, which waiting does not mend */
    void run() throws InterruptedException {
        while (true) {
            Lease lease = acquire();
            held = lease;
            tell("holding the lock, and taking a snapshot every " + Durations.format(interval));
            var lost = new CountDownLatch(1);
            Thread renewer = Thread.ofVirtual().start(() -> renew(lease, lost));
            try {
                work(lost);
            } finally {
                renewer.interrupt();
            }
            release();
            // Longer than another agent waits between its tries.
            Thread.sleep(LOCK_RETRY.multipliedBy(2));
        }
    }

    /** Lets another agent take over at once. Safe for any thread. */
    void release() {
        Lease lease = held;
        try {
            if (lease != null) lease.release();
        } catch (CommandException e) {
            LOG.debug("the lock was not released, and will lapse: {}", e.getMessage());
        }
    }

    private Lease acquire() throws InterruptedException {
        while (true) {
            try {
                Optional<Lease> lease = Lease.tryAcquire(api, lockPath, LOCK_TTL, LOCK_DELAY);
                if (lease.isPresent()) return lease.get();
                tell("standing by, since another agent holds the lock " + lockPath);
            } catch (CommandException e) {
                if (isRefusal(e)) throw e;
                tell("waiting for the cluster: " + e.getMessage());
            }
            Thread.sleep(LOCK_RETRY);
        }
    }

    private void work(CountDownLatch lost) throws InterruptedException {
        int failures = 0;
        while (!lost.await(Duration.between(Instant.now(), due).toMillis(), TimeUnit.MILLISECONDS)) {
            Instant started = Instant.now();
            try {
                snapshot.run();
                failures = 0;
                due = started.plus(interval);
            } catch (CommandException e) {
                LOG.error("the snapshot failed: {}", e.getMessage());
                due = Instant.now().plus(Collections.min(List.of(interval, SNAPSHOT_RETRY)));
                if (++failures == maxFailures) {
                    tell("giving up the lock after " + Text.count(failures, "failure") + " in a row");
                    return;
                }
            }
        }
        tell("lost the lock");
    }

    /** A new leader gives every lock its whole time again, so only a refusal means that it is lost. */
    private static void renew(Lease lease, CountDownLatch lost) {
        try {
            while (lost.getCount() > 0) {
                Thread.sleep(RENEWAL);
                try {
                    lease.renew();
                } catch (CommandException e) {
                    LOG.debug("the lock was not renewed: {}", e.getMessage());
                    if (isRefusal(e)) lost.countDown();
                }
            }
        } catch (InterruptedException _) {
            // The lock is given up.
        }
    }

    private static boolean isRefusal(CommandException failure) {
        return failure instanceof ApiException reply && reply.isFinal();
    }

    private void tell(String news) {
        if (!news.equals(lastNews)) LOG.info(news);
        lastNews = news;
    }
}
