package dev.caravan.agent;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;
import sun.misc.Signal;

/** SIGINT and SIGTERM as a value to wait on. A shutdown hook would not do, since it cannot set the exit status to zero. */
public final class StopSignals {
    private StopSignals() {}

    /** Completes with the exit status at the first signal. A second one ends the process at once. */
    public static CompletableFuture<Integer> await() {
        CompletableFuture<Integer> status = new CompletableFuture<>();
        for (String name : List.of("INT", "TERM")) {
            Signal.handle(new Signal(name), _ -> {
                if (!status.complete(0)) Runtime.getRuntime().halt(1);
            });
        }
        Signal.handle(
                new Signal("HUP"),
                _ -> LoggerFactory.getLogger(Agent.class)
                        .warn("SIGHUP is ignored: restart the agent to change its configuration"));
        return status;
    }
}
