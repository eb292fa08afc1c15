package dev.caravan.cli.client;

import dev.caravan.cli.output.CommandException;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A WebSocket to an agent, whose messages are JSON. Any thread may send, and one receives. */
public final class JsonSocket implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(30);

    /** A message, or with {@code last} the reason for which none follows. */
    private record Arrival(String text, boolean last) {}

    private final BlockingQueue<Arrival> inbox = new LinkedBlockingQueue<>();
    private final HttpClient client;
    private final WebSocket socket;

    JsonSocket(String address, String target, Map<String, String> headers, @Nullable Tls tls) {
        HttpClient.Builder settings = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY);
        client = (tls == null ? settings : settings.sslContext(tls.context())).build();
        WebSocket.Builder request = client.newWebSocketBuilder().connectTimeout(CONNECT_TIMEOUT);
        try {
            headers.forEach(request::header);
            socket = request.buildAsync(URI.create(address.replaceFirst("^http", "ws") + target), new Listener())
                    .join();
        } catch (CompletionException e) {
            client.shutdownNow();
            throw switch (e.getCause()) {
                case WebSocketHandshakeException refusal ->
                    new ApiException(
                            refusal.getResponse().statusCode(),
                            Objects.toString(refusal.getResponse().body(), ""));
                case IOException failure -> new UnreachableException(address, failure);
                // The JDK's own message would show a header's value, which may be a token.
                case null, default ->
                    new CommandException("The address or a header holds a character that is not allowed", e);
            };
        }
    }

    /** Waits while the agent is behind. False if the socket has closed, for which {@link #receive} gives the reason. */
    public synchronized boolean send(Object message) {
        try {
            socket.sendText(JsonCodec.writeString(message), true).join();
            return true;
        } catch (CompletionException _) {
            return false;
        }
    }

    /** @throws CommandException with the reason, once the socket has closed */
    public <T> T receive(Class<T> type) {
        try {
            socket.request(1);
            Arrival next = inbox.take();
            if (next.last()) throw new CommandException(next.text());
            return JsonCodec.read(type, next.text());
        } catch (InterruptedException e) {
            throw new CommandException("Interrupted", e);
        }
    }

    /** Hangs up, and has {@link #receive} fail with this reason. */
    public void abandon(String reason) {
        inbox.add(new Arrival(reason, true));
        socket.abort();
    }

    @Override
    public void close() {
        socket.abort();
        client.shutdownNow();
    }

    private final class Listener implements WebSocket.Listener {
        private final StringBuilder partial = new StringBuilder();

        @Override
        public void onOpen(WebSocket opened) {
            // Messages are asked for one by one.
        }

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence text, boolean whole) {
            partial.append(text);
            if (whole) {
                inbox.add(new Arrival(partial.toString(), false));
                partial.setLength(0);
            } else {
                from.request(1);
            }
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
            inbox.add(new Arrival(reason.isEmpty() ? "the agent closed the connection" : reason, true));
            return null;
        }

        @Override
        public void onError(WebSocket from, Throwable error) {
            inbox.add(new Arrival("lost the connection to the agent: " + error.getMessage(), true));
        }
    }
}
