package dev.caravan.api.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.model.Bytes;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.node.files.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An agent's log as it is written, and as it was kept in its file or in the journal. */
record MonitorRoutes(AgentLog log) {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final int PIECE_BYTES = 32 << 10;

    Reply follow(Request request) {
        String level = request.param("log_level").isEmpty() ? "info" : request.param("log_level");
        boolean plain = request.flag("plain", false);
        boolean json = request.flag("log_json", request.flag("json", false));
        AgentLog.Tail tail = log.follow(level, json, request.flag("log_include_location", false))
                .orElseThrow(() -> HttpError.badRequest("Unknown log level: " + level));
        return Reply.live(plain ? Reply.TEXT : Reply.JSON, out -> {
            try (tail) {
                out.flush();
                while (true) send(tail.next(HEARTBEAT).getBytes(UTF_8), 0, plain, out);
            }
        });
    }

    Reply export(Request request) throws IOException {
        boolean plain = request.flag("plain", false);
        boolean onDisk = request.flag("on_disk", false);
        String service = request.param("service_name");
        if (onDisk == !service.isEmpty())
            throw HttpError.badRequest("Either -service-name or -on-disk must be set, and not both");
        InputStream source = onDisk
                ? Files.newInputStream(log.file()
                        .orElseThrow(
                                () -> HttpError.badRequest("No nomad log file defined: the agent has no log_file")))
                : Journal.open(service, request.param("logs_since"), request.flag("follow", false));
        return Reply.live(plain ? Reply.TEXT : Reply.JSON, out -> copy(source, plain, out));
    }

    /** A source that has gone quiet must not hide that the reader has left, so each read has a thread of its own. */
    private static void copy(InputStream source, boolean plain, OutputStream out)
            throws IOException, InterruptedException {
        try (ExecutorService reader = Executors.newVirtualThreadPerTaskExecutor();
                source) {
            out.flush();
            byte[] buffer = new byte[PIECE_BYTES];
            for (long offset = 0; ; ) {
                int count = await(reader.submit(() -> source.read(buffer)), plain, out);
                if (count < 0) return;
                offset += count;
                send(Arrays.copyOf(buffer, count), offset, plain, out);
            }
        }
    }

    private static int await(Future<Integer> read, boolean plain, OutputStream out)
            throws IOException, InterruptedException {
        while (true) {
            try {
                return read.get(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException _) {
                send(new byte[0], 0, plain, out);
            } catch (ExecutionException e) {
                throw new IOException("cannot read the log: " + e.getMessage(), e);
            }
        }
    }

    private static void send(byte[] data, long offset, boolean plain, OutputStream out) throws IOException {
        out.write(plain ? data : JsonCodec.write(new Frame(offset, Bytes.copyOf(data), "", "")));
        out.flush();
    }
}
