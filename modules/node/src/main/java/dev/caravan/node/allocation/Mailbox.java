package dev.caravan.node.allocation;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs actions one after another, on a virtual thread that exists only while there are some. */
final class Mailbox implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);

    private final Queue<Runnable> queue = new ArrayDeque<>(2);
    private boolean draining;

    @Override
    public synchronized void execute(Runnable action) {
        queue.add(action);
        if (draining) return;
        draining = true;
        Thread.ofVirtual().name("allocation").start(this::drain);
    }

    /** Runs an action in its turn, and returns or throws what it does. */
    <T> T call(Supplier<T> action) {
        try {
            return CompletableFuture.supplyAsync(action, this).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void drain() {
        for (Runnable action = next(); action != null; action = next()) {
            try {
                action.run();
            } catch (RuntimeException e) {
                LOG.error("an allocation's step failed", e);
            }
        }
    }

    private synchronized @Nullable Runnable next() {
        draining = !queue.isEmpty();
        return queue.poll();
    }
}
