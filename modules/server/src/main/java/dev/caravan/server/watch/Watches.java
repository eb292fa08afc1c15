package dev.caravan.server.watch;

import dev.caravan.state.Changes;
import dev.caravan.state.State;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The readers that wait for parts of the state to change. Safe for any thread. */
public final class Watches {
    private final Map<WatchKey, Set<Semaphore>> waiting = new ConcurrentHashMap<>();
    private final Supplier<State> committed;

    public Watches(Supplier<State> committed) {
        this.committed = committed;
    }

    /**
     * Waits until the state passes a test, which is tried at once and whenever one of the keys is touched.
     *
     * @return the state that passed, or after the timeout the latest
     */
    public State await(List<? extends WatchKey> keys, Predicate<State> test, Duration timeout)
            throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        Semaphore touched = new Semaphore(0);
        // Before the first look, so that no change can fall in between.
        keys.forEach(key -> subscribe(key, touched));
        try {
            while (true) {
                State state = committed.get();
                if (test.test(state)) return state;
                if (!touched.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) return committed.get();
                touched.drainPermits();
            }
        } finally {
            keys.forEach(key -> unsubscribe(key, touched));
        }
    }

    private void subscribe(WatchKey key, Semaphore reader) {
        waiting.compute(key, (_, old) -> {
            Set<Semaphore> readers = old != null ? old : ConcurrentHashMap.newKeySet();
            readers.add(reader);
            return readers;
        });
    }

    private void unsubscribe(WatchKey key, Semaphore reader) {
        waiting.computeIfPresent(key, (_, readers) -> {
            readers.remove(reader);
            return readers.isEmpty() ? null : readers;
        });
    }

    /** To be called once the changed state is the committed one. */
    public void wake(List<Changes> commands) {
        if (waiting.isEmpty()) return;
        Set<WatchKey> woken = new HashSet<>();
        for (Changes changes : commands) {
            WatchKey.forEachIn(changes, key -> {
                Set<Semaphore> readers = waiting.get(key);
                if (readers != null && woken.add(key)) readers.forEach(Semaphore::release);
            });
        }
    }

    /** For when the state was replaced as a whole. */
    public void wakeAll() {
        waiting.values().forEach(readers -> readers.forEach(Semaphore::release));
    }
}
