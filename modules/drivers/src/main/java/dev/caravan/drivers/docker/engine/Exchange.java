package dev.caravan.drivers.docker.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.codec.Document;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One request and its reply, on a connection of their own.
 *
 * <p>Attached streams take a connection over, which HTTP clients do not let us do. Everything else is asked in
 * HTTP/1.0, where a reply is simply the bytes up to the end of the connection.
 */
public final class Exchange implements AutoCloseable {
    private static final int BUFFER_BYTES = 16 * 1024;
    private static final int MAX_LINE_BYTES = 1024 * 1024;
    private static final Pattern STATUS_LINE = Pattern.compile("HTTP/1\\.[01] ([0-9]{3})\\b.*", Pattern.DOTALL);

    private final Endpoint.Link link;
    private final InputStream in;
    private volatile CompletableFuture<Boolean> alarm = new CompletableFuture<>();
    private volatile boolean timedOut;

    Exchange(Endpoint.Link link) {
        this.link = link;
        in = new BufferedInputStream(link.in(), BUFFER_BYTES);
    }

    /** The reply's body. */
    public InputStream input() {
        return in;
    }

    /** The way back, once the connection is taken over. */
    public OutputStream output() {
        return link.out();
    }

    public void endOutput() throws IOException {
        link.endOutput().close();
    }

    /** The next of the JSON messages that report a long operation's progress; nothing at their end. */
    public Optional<Document> nextMessage(Duration patience) throws IOException {
        closeAfter(patience);
        try {
            byte[] line = line();
            if (line.length == 0) return Optional.empty();
            Document message = Document.parse(line);
            String error = message.at("errorDetail", "message").text();
            if (error.isEmpty()) error = message.at("error").text();
            if (!error.isEmpty()) throw new EngineException(500, error);
            return Optional.of(message);
        } catch (IOException e) {
            throw explain(e);
        }
    }

    @Override
    public void close() {
        alarm.complete(false);
        try {
            link.socket().close();
        } catch (IOException _) {
            // It is gone either way.
        }
    }

    /** Replaces the deadline; null for none. */
    void closeAfter(@Nullable Duration patience) {
        alarm.complete(false);
        if (patience == null) return;
        alarm = new CompletableFuture<Boolean>().completeOnTimeout(true, patience.toMillis(), TimeUnit.MILLISECONDS);
        var _ = alarm.thenAccept(rang -> {
            if (!rang) return;
            timedOut = true;
            close();
        });
    }

    IOException explain(IOException failure) {
        return timedOut ? new InterruptedIOException("the Docker engine did not answer in time") : failure;
    }

    void send(Request request, String authority, boolean takeOver) throws IOException {
        byte[] json = requireNonNullElse(request.json(), new byte[0]);
        Path archive = request.archive();
        var head = new ArrayList<String>();
        head.add(request.method() + " " + request.target() + (takeOver ? " HTTP/1.1" : " HTTP/1.0"));
        head.add("Host: " + authority);
        head.add("Content-Length: " + (archive == null ? json.length : Files.size(archive)));
        if (takeOver) head.addAll(List.of("Connection: Upgrade", "Upgrade: tcp"));
        head.addAll(request.headers());
        link.out().write((String.join("\r\n", head) + "\r\n\r\n").getBytes(UTF_8));
        if (archive != null) Files.copy(archive, link.out());
        else if (json.length > 0) link.out().write(json);
    }

    /** Reads up to the body, and fails if the engine refused. */
    void awaitReply() throws IOException {
        Matcher statusLine = STATUS_LINE.matcher(new String(line(), UTF_8));
        if (!statusLine.matches()) throw new EOFException("the Docker engine sent no HTTP reply");
        int status = Integer.parseInt(statusLine.group(1));
        String header;
        do header = new String(line(), UTF_8);
        while (!header.isBlank());
        if (status >= 400) throw new EngineException(status, complaint(status, line()));
    }

    private static String complaint(int status, byte[] body) {
        try {
            String message = Document.parse(body).at("message").text();
            return message.isEmpty() ? "the Docker engine answered with status " + status : message;
        } catch (IOException _) {
            return new String(body, UTF_8).strip();
        }
    }

    /** With its line break; empty at the end. */
    private byte[] line() throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0; next = in.read()) {
            line.write(next);
            if (next == '\n' || line.size() >= MAX_LINE_BYTES) break;
        }
        return line.toByteArray();
    }
}
