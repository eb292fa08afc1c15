package dev.caravan.agent;

import dev.caravan.linux.Signal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** SIGINT and SIGTERM as a value to wait on. A shutdown hook would not do, since SIGHUP runs those too. */
public final class StopSignals {
    private StopSignals() {}

    /** Completes with the exit status at the first signal. A second one ends the process at once. */
    public static CompletableFuture<Integer> await() {
        // With nothing to reload, a hang-up is only kept from ending the process.
        Signals.handle(Signal.SIGHUP, () -> {});
        return await(_ -> {});
    }

    /** @param first is told the first signal, before the status completes */
    static CompletableFuture<Integer> await(Consumer<Signal> first) {
        AtomicBoolean signalled = new AtomicBoolean();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        for (Signal signal : List.of(Signal.SIGINT, Signal.SIGTERM)) {
            Signals.handle(signal, () -> {
                if (signalled.getAndSet(true)) Runtime.getRuntime().halt(1);
                first.accept(signal);
                status.complete(0);
            });
        }

        return status;
    }
}
