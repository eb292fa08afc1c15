package dev.caravan.agent;

import java.time.Duration;

/**
 * Gives memory back once an agent has gone quiet. The JVM shrinks its heap only when it collects, which a quiet one does not
 * do; and its own periodic collection would mark a large heap again and again for nothing.
 */
final class IdleMemory {
    private static final Duration INTERVAL = Duration.ofSeconds(5);
    private static final long SLACK_BYTES = 8 << 20;

    private long lastUsed;
    private long sizeAfterCollecting;
    private boolean collecting;

    static void start() {
        Thread.ofVirtual().name("idle-memory").start(() -> {
            Runtime jvm = Runtime.getRuntime();
            IdleMemory memory = new IdleMemory();
            try {
                while (true) {
                    Thread.sleep(INTERVAL);
                    // The JVM's options make this collection a concurrent one.
                    if (memory.isWorthCollecting(jvm.totalMemory(), jvm.totalMemory() - jvm.freeMemory())) System.gc();
                }
            } catch (InterruptedException _) {
                // The process is ending.
            }
        });
    }

    /** Takes one look at the heap: little has happened since the last, and it has grown since it was last collected. */
    boolean isWorthCollecting(long size, long used) {
        sizeAfterCollecting = collecting ? size : Math.min(size, sizeAfterCollecting);
        boolean quiet = Math.abs(used - lastUsed) < Math.max(SLACK_BYTES, size / 20);
        lastUsed = used;
        collecting = quiet && size > sizeAfterCollecting + Math.max(SLACK_BYTES, sizeAfterCollecting / 4);
        return collecting;
    }
}
