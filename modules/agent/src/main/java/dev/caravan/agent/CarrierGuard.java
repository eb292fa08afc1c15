package dev.caravan.agent;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps virtual threads running. One that waits while a class loads or is initialised keeps its carrier, and if all
 * carriers wait like that for a virtual thread that has none, the process hangs for good. More carriers undo that.
 */
final class CarrierGuard {
    private static final Logger LOG = LoggerFactory.getLogger(CarrierGuard.class);
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    /** A long line of honest work looks the same, and must not get a thread for each piece. */
    private static final int MOST_EXTRA_CARRIERS = 512;

    private final Duration patience;
    private int usualCarriers;

    private CarrierGuard(Duration patience) {
        this.patience = patience;
    }

    static void start() {
        start(PATIENCE);
    }

    /** It ends when the thread is interrupted. */
    static Thread start(Duration patience) {
        return Thread.ofPlatform().name("carrier-guard").daemon().start(new CarrierGuard(patience)::run);
    }

    private void run() {
        try {
            while (true) {
                Thread.sleep(patience);
                Thread probe = Thread.startVirtualThread(() -> {});
                if (probe.join(patience)) relax();
                else unblock(probe);
            }
        } catch (InterruptedException _) {
            relax();
        }
    }

    /** Each thread in line may get stuck as well, so one more carrier at a time could take long. */
    private void unblock(Thread probe) throws InterruptedException {
        VirtualThreadSchedulerMXBean scheduler = scheduler();
        if (usualCarriers == 0) usualCarriers = scheduler.getParallelism();
        do {
            scheduler.setParallelism(Math.min(usualCarriers + MOST_EXTRA_CARRIERS, 2 * scheduler.getParallelism()));
        } while (!probe.join(patience.dividedBy(3)));
        LOG.warn("work was held up for seconds, and went on with {} carrier threads", scheduler.getParallelism());
    }

    private void relax() {
        if (usualCarriers > 0) scheduler().setParallelism(usualCarriers);
        usualCarriers = 0;
    }

    /** Slow to load, so only when it is needed. */
    private static VirtualThreadSchedulerMXBean scheduler() {
        return ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
    }
}
