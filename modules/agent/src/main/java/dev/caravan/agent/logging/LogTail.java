package dev.caravan.agent.logging;

import dev.caravan.api.monitor.AgentLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The lines for one monitor. If it reads too slowly it loses lines and is told so, and the agent never waits for it. */
final class LogTail implements AgentLog.Tail {
    private static final int LINES_KEPT = 2048;

    final LogLevel level;
    final boolean withLocation;

    private final boolean json;
    private final Consumer<LogTail> whenClosed;
    private final BlockingQueue<LogLine> lines = new LinkedBlockingQueue<>(LINES_KEPT);
    private final AtomicInteger dropped = new AtomicInteger();

    LogTail(LogLevel level, boolean json, boolean withLocation, Consumer<LogTail> whenClosed) {
        this.level = level;
        this.json = json;
        this.withLocation = withLocation;
        this.whenClosed = whenClosed;
    }

    void offer(LogLine line) {
        if (line.level().compareTo(level) >= 0 && !lines.offer(line)) dropped.incrementAndGet();
    }

    @Override
    public String next(Duration patience) throws InterruptedException {
        LogLine first = lines.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
        if (first == null) return "";
        List<LogLine> batch = new ArrayList<>(List.of(first));
        lines.drainTo(batch);
        int lost = dropped.getAndSet(0);
        if (lost > 0) {
            String notice = "the monitor was read too slowly, and dropped " + lost + " lines";
            batch.add(new LogLine(batch.getLast().time(), LogLevel.WARN, "agent.monitor", "", notice, null));
        }
        return batch.stream().map(line -> line.format(json, withLocation)).collect(Collectors.joining());
    }

    @Override
    public void close() {
        whenClosed.accept(this);
    }
}
