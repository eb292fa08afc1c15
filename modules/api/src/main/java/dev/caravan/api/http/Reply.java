package dev.caravan.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.codec.JsonCodec;
import dev.caravan.state.Applied;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An answer whose status and headers are settled, and whose body is yet to be written.
 *
 * @param live the body comes bit by bit, so each flush is passed on at once, and it is not compressed
 */
public record Reply(int status, Map<String, String> headers, boolean live, Body body) {
    static final int SWITCHING_PROTOCOLS = 101;
    public static final String CONTENT_TYPE = "Content-Type";
    public static final String JSON = "application/json";
    public static final String TEXT = "text/plain; charset=utf-8";

    /** It is run exactly once, so it may close what it reads from. */
    @FunctionalInterface
    public interface Body {
        void writeTo(OutputStream out) throws IOException, InterruptedException;
    }

    /** The body of a reply that is a conversation. */
    record Spoken(Conversation.Speaker speaker) implements Body {
        @Override
        public void writeTo(OutputStream out) throws IOException {
            throw new IOException("this reply needs a WebSocket");
        }
    }

    public static Reply empty(int status) {
        return new Reply(status, Map.of(), false, _ -> {});
    }

    /** For a write that has nothing to tell but its index. */
    public static Reply done(Applied applied) {
        return empty(200).atIndex(applied.state().index());
    }

    public static Reply text(int status, String text) {
        return new Reply(status, Map.of(CONTENT_TYPE, TEXT), false, out -> out.write(text.getBytes(UTF_8)));
    }

    /** A stream or any other iterable is written element by element. */
    public static Reply json(Request request, @Nullable Object value) {
        boolean pretty = request.isOn("pretty");
        return new Reply(200, Map.of(CONTENT_TYPE, JSON), false, out -> {
            if (pretty) {
                JsonCodec.writePretty(value, out);
                out.write('\n');
            } else {
                JsonCodec.write(value, out);
            }
        });
    }

    public static Reply live(String contentType, Body body) {
        return new Reply(200, Map.of(CONTENT_TYPE, contentType), true, body);
    }

    /** Only for a request that {@link Request#wantsWebSocket}. */
    public static Reply conversation(Conversation.Speaker speaker) {
        return new Reply(SWITCHING_PROTOCOLS, Map.of(), true, new Spoken(speaker));
    }

    public Reply withStatus(int changed) {
        return new Reply(changed, headers, live, body);
    }

    public Reply withHeaders(Map<String, String> more) {
        Map<String, String> all = new TreeMap<>(headers);
        all.putAll(more);
        return new Reply(status, all, live, body);
    }

    /** For a reply that this agent reads itself. Any status but 200 is thrown, with the body as its reason. */
    public byte[] successfulBody() throws IOException, InterruptedException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        body.writeTo(out);
        if (status != 200) throw new IOException(out.toString(UTF_8));
        return out.toByteArray();
    }

    /** The body, for a reply that this agent reads itself. */
    String readText() throws IOException, InterruptedException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        body.writeTo(out);
        return out.toString(UTF_8);
    }

    /** For a reply that is not sent. Its body must be run to close its source, and a closed stream ends it at once. */
    public void discard() throws InterruptedException {
        try {
            OutputStream nowhere = OutputStream.nullOutputStream();
            nowhere.close();
            body.writeTo(nowhere);
        } catch (IOException | RuntimeException _) {
            // As intended.
        }
    }

    public Reply atIndex(long index) {
        return withHeaders(Map.of("X-Nomad-Index", Long.toString(index)));
    }
}
