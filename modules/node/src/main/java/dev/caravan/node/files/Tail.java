package dev.caravan.node.files;

import dev.caravan.model.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An open file that is read on from a position, with a way to wait for its folder to change. */
final class Tail implements AutoCloseable {
    private static final int FRAME_BYTES = 64 * 1024;
    private static final long HEARTBEAT_NANOS = Duration.ofSeconds(1).toNanos();

    private final Semaphore changed = new Semaphore(0);
    private final Runnable unsubscribe;
    private final ByteBuffer buffer = ByteBuffer.allocate(FRAME_BYTES);
    private @Nullable FileChannel channel;
    private String name = "";
    private long offset;
    private long lastFrameNanos = System.nanoTime();

    /** {@code changes} is null if the reader never waits. */
    Tail(Path folder, @Nullable FolderChanges changes) {
        unsubscribe = changes == null ? () -> {} : changes.subscribe(folder, changed::release);
    }

    void switchTo(Path real, String shownName, Position position) throws IOException {
        FileChannel opened = AllocFolder.open(real);
        if (channel != null) channel.close();
        channel = opened;
        name = shownName;
        offset = position.within(opened.size());
    }

    /** The next bytes, or null if there are none now. */
    @Nullable
    Frame read() throws IOException {
        if (channel == null) return null;
        if (channel.size() < offset) {
            offset = 0;
            return event("file truncated");
        }
        int count = channel.read(buffer.clear(), offset);
        if (count <= 0) return null;
        offset += count;
        lastFrameNanos = System.nanoTime();
        return new Frame(offset, Bytes.copyOf(buffer.array(), 0, count), name, "");
    }

    Frame event(String what) {
        return new Frame(offset, Bytes.EMPTY, name, what);
    }

    /** Waits for a change. Returns false if it is time for a heartbeat instead. */
    boolean awaitChange() throws InterruptedException {
        long leftNanos = lastFrameNanos + HEARTBEAT_NANOS - System.nanoTime();
        if (leftNanos > 0 && changed.tryAcquire(leftNanos, TimeUnit.NANOSECONDS)) {
            changed.drainPermits();
            return true;
        }
        lastFrameNanos = System.nanoTime();
        return false;
    }

    @Override
    public void close() throws IOException {
        unsubscribe.run();
        if (channel != null) channel.close();
    }
}
