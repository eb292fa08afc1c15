package dev.caravan.supervisor;

import dev.caravan.linux.Descriptor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** Moves what a task writes to a FIFO into its log. The supervisor's lock guards it. */
final class LogPump implements AutoCloseable {
    /** More than a FIFO holds unless a privileged task enlarges it, so a writer that escaped cannot keep us here. */
    private static final int MAX_FINAL_READS = 32;

    private final Descriptor fifo;
    private final RotatingLog log;
    private boolean failing;

    LogPump(Path fifoPath, LogSettings settings, String stream) throws IOException {
        log = new RotatingLog(settings, stream);
        try {
            fifo = Descriptor.fifo(fifoPath);
        } catch (IOException e) {
            log.close();
            throw e;
        }
    }

    Descriptor fifo() {
        return fifo;
    }

    /** Moves one buffer's worth. Output that a full disk refuses is dropped, since blocking would hang the task. */
    boolean pump(MemorySegment buffer) {
        try {
            int count = fifo.read(buffer);
            log.write(buffer.asSlice(0, count));
            failing &= count == 0;
            return count > 0;
        } catch (IOException e) {
            if (!failing) Diagnostics.report("dropping a task's output", e);
            failing = true;
            return false;
        }
    }

    void drain(MemorySegment buffer) {
        int reads = 0;
        while (reads < MAX_FINAL_READS && pump(buffer)) reads++;
    }

    @Override
    public void close() {
        fifo.close();
        log.close();
    }
}
