package dev.caravan.node.consul;

import dev.caravan.integrations.http.Retry;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** Tries something that needs Consul until it works, backing off, and says why it waits whenever the reason changes. */
final class Patience {
    private static final Retry RETRY = new Retry(0, Duration.ofMillis(250), Duration.ofSeconds(15));

    interface Attempt<T> {
        T make() throws IOException, InterruptedException;
    }

    private Patience() {}

    static <T> T until(String goal, Consumer<String> waiting, Attempt<T> attempt) throws InterruptedException {
        String told = "";
        for (int failures = 1; ; failures++) {
            try {
                return attempt.make();
            } catch (IOException e) {
                String reason = "Waiting to " + goal + ": " + e.getMessage();
                if (!reason.equals(told)) waiting.accept(reason);
                told = reason;
            }
            Thread.sleep(RETRY.pauseAfter(failures));
        }
    }
}
