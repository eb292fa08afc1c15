package dev.caravan.drivers.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.drivers.docker.engine.Engine;
import dev.caravan.drivers.docker.engine.EngineException;
import dev.caravan.drivers.docker.engine.Exchange;
import dev.caravan.drivers.docker.engine.OutputFrame;
import dev.caravan.drivers.docker.engine.Request;
import dev.caravan.supervisor.LogSettings;
import dev.caravan.supervisor.RotatingLog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies a container's output from the engine into the task's log files. The engine keeps it while the agent is away,
 * and a file keeps our place in it, so the copy goes on after a restart with no gap.
 */
final class LogCollector {
    private static final Logger LOG = LoggerFactory.getLogger(LogCollector.class);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final Duration LAST_PATIENCE = Duration.ofMinutes(1);
    /** The two streams are stamped apart, so their stamps are not quite in the order of the log. */
    private static final Duration OVERLAP = Duration.ofMinutes(1);

    private static final int BATCH_BYTES = 64 * 1024;
    /** The engine cuts longer lines into messages of this size. */
    private static final int MESSAGE_BYTES = 16 * 1024;

    private record Output(String name, LogCursor cursor, ByteArrayOutputStream batch) {
        Output(String name) {
            this(name, new LogCursor(), new ByteArrayOutputStream());
        }

        void flush(RotatingLog log, ByteBuffer place) throws IOException {
            byte[] bytes = batch.toByteArray();
            batch.reset();
            log.write(bytes);
            cursor.writeTo(place);
        }
    }

    private final Engine engine;
    private final Ledger.Run run;
    private final LogSettings settings;
    private final Path cursorFile;
    private final Output stdout = new Output("stdout");
    private final Output stderr = new Output("stderr");
    private final Thread follower = Thread.ofVirtual().name("container-logs").unstarted(this::follow);

    private LogCollector(Engine engine, Ledger.Run run, LogSettings settings, Path folder) {
        this.engine = engine;
        this.run = run;
        this.settings = settings;
        cursorFile = folder.resolve("log-cursor");
    }

    /** {@code folder} is where to keep our place. */
    static LogCollector start(Engine engine, Ledger.Run run, LogSettings settings, Path folder) {
        var collector = new LogCollector(engine, run, settings, folder);
        collector.follower.start();
        return collector;
    }

    /** Copies the rest, once the container has ended. An engine can end a followed log early, so we ask once more. */
    void finish() throws InterruptedException {
        follower.interrupt();
        follower.join();
        Thread last = Thread.startVirtualThread(() -> copyOnce(false));
        if (!last.join(LAST_PATIENCE)) last.interrupt();
    }

    private void follow() {
        try {
            while (copyOnce(true)) Thread.sleep(RETRY_PAUSE);
        } catch (InterruptedException _) {
            // The container has ended.
        }
    }

    /** Returns whether another try could bring more. */
    private boolean copyOnce(boolean follow) {
        try (var place = new RandomAccessFile(cursorFile.toFile(), "rw");
                var out = new RotatingLog(settings, stdout.name);
                var err = new RotatingLog(settings, stderr.name)) {
            restore(place);
            try (Exchange log = engine.stream(request(follow), null)) {
                InputStream in = log.input();
                for (var next = read(in); next.isPresent(); next = read(in)) {
                    take(next.get());
                    if (stdout.batch.size() + stderr.batch.size() >= BATCH_BYTES || in.available() == 0)
                        flush(out, err, place);
                }
            } finally {
                flush(out, err, place);
            }
            return true;
        } catch (IOException e) {
            boolean lasting = e instanceof EngineException refusal && refusal.isLasting();
            if (lasting && follow) LOG.warn("task {} gets no log files: {}", settings.name(), e.getMessage());
            else LOG.debug("cannot copy the output of container {}: {}", run.containerId(), e.toString());
            return !lasting;
        }
    }

    private Request request(boolean follow) {
        Duration newest = Duration.ofNanos(Math.max(stdout.cursor.timeNanos(), stderr.cursor.timeNanos()));
        return Request.get("containers", run.containerId(), "logs")
                .query("stdout", true)
                .query("stderr", true)
                .query("timestamps", true)
                .query("follow", follow)
                .query("since", Math.max(0, newest.minus(OVERLAP).toSeconds()));
    }

    private Optional<OutputFrame> read(InputStream in) throws IOException {
        if (!run.terminal()) return OutputFrame.read(in);
        var message = new ByteArrayOutputStream();
        int limit = Integer.MAX_VALUE;
        while (message.size() < limit) {
            int next = in.read();
            if (next < 0) break;
            message.write(next);
            if (next == '\n') break;
            if (next == ' ' && limit == Integer.MAX_VALUE) limit = message.size() + MESSAGE_BYTES;
        }
        return message.size() == 0 ? Optional.empty() : Optional.of(new OutputFrame(false, message.toByteArray()));
    }

    /** A message is its stamp, a space, and what the container printed. */
    private void take(OutputFrame message) {
        Output output = message.isError() ? stderr : stdout;
        byte[] bytes = message.bytes();
        int space = 0;
        while (space < bytes.length && bytes[space] != ' ') space++;
        try {
            long stamp = Instant.EPOCH.until(Instant.parse(new String(bytes, 0, space, UTF_8)), ChronoUnit.NANOS);
            int start = Math.min(space + 1, bytes.length);
            if (output.cursor.advance(stamp)) output.batch.write(bytes, start, bytes.length - start);
        } catch (DateTimeParseException _) {
            output.batch.writeBytes(bytes);
        }
    }

    private void restore(RandomAccessFile place) throws IOException {
        byte[] saved = new byte[2 * LogCursor.BYTES];
        if (place.length() == saved.length) place.readFully(saved);
        ByteBuffer buffer = ByteBuffer.wrap(saved);
        for (Output output : List.of(stdout, stderr)) {
            output.batch.reset();
            output.cursor.readFrom(buffer);
            output.cursor.rewind();
        }
    }

    private void flush(RotatingLog out, RotatingLog err, RandomAccessFile place) throws IOException {
        if (stdout.batch.size() + stderr.batch.size() == 0) return;
        ByteBuffer buffer = ByteBuffer.allocate(2 * LogCursor.BYTES);
        stdout.flush(out, buffer);
        stderr.flush(err, buffer);
        place.seek(0);
        place.write(buffer.array());
    }
}
