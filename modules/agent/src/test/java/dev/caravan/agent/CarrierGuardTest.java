package dev.caravan.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CarrierGuardTest {
    private static final CountDownLatch ENTERED = new CountDownLatch(1);
    private static final CompletableFuture<String> GIVEN = new CompletableFuture<>();

    private static final class SlowToInitialise {
        static final String VALUE = take();

        private static String take() {
            ENTERED.countDown();
            return GIVEN.join();
        }
    }

    @Test
    void threadsThatPinEveryCarrierDoNotStarveTheOneThatTheyWaitFor() throws InterruptedException {
        List<String> seen = new CopyOnWriteArrayList<>();
        List<Thread> pinned = Stream.generate(() -> Thread.startVirtualThread(() -> seen.add(SlowToInitialise.VALUE)))
                .limit(3L * Runtime.getRuntime().availableProcessors())
                .toList();
        ENTERED.await();
        Thread.sleep(200);
        Thread giver = Thread.startVirtualThread(() -> GIVEN.complete("value"));
        Thread guard = CarrierGuard.start(Duration.ofMillis(50));
        try {
            assertThat(giver.join(Duration.ofMinutes(1))).isTrue();
            for (Thread thread : pinned) thread.join();
            assertThat(seen).hasSameSizeAs(pinned).containsOnly("value");
        } finally {
            GIVEN.complete("given up");
            guard.interrupt();
        }
    }
}
