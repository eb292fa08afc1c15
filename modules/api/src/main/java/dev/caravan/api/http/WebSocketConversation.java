package dev.caravan.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.StatusCode;
import org.jspecify.annotations.Nullable;

/** A user's WebSocket. It reads a message only when asked for one, so a slow command slows the user. Public for Jetty. */
public final class WebSocketConversation implements Session.Listener, Conversation {
    /** What the protocol lets a closing frame say. */
    private static final int MAX_REASON_BYTES = 123;

    private final Consumer<WebSocketConversation> whenOpen;
    private final CompletableFuture<Session> session = new CompletableFuture<>();
    private final BlockingQueue<Optional<byte[]>> inbox = new LinkedBlockingQueue<>();
    private volatile boolean gone;

    WebSocketConversation(Consumer<WebSocketConversation> whenOpen) {
        this.whenOpen = whenOpen;
    }

    @Override
    public void onWebSocketOpen(Session opened) {
        session.complete(opened);
        Thread.ofVirtual().name("websocket").start(() -> whenOpen.accept(this));
    }

    @Override
    public void onWebSocketText(String message) {
        inbox.add(Optional.of(message.getBytes(UTF_8)));
    }

    @Override
    public void onWebSocketBinary(ByteBuffer payload, Callback callback) {
        byte[] message = new byte[payload.remaining()];
        payload.get(message);
        callback.succeed();
        inbox.add(Optional.of(message));
    }

    @Override
    public void onWebSocketError(Throwable cause) {
        leave();
    }

    @Override
    public void onWebSocketClose(int status, String reason, Callback callback) {
        leave();
        callback.succeed();
    }

    @Override
    public void send(byte[] message) throws IOException {
        var sent = new Callback.Completable();
        session.join().sendText(new String(message, UTF_8), sent);
        try {
            sent.join();
        } catch (CompletionException e) {
            throw new IOException("the user has gone", e);
        }
    }

    @Override
    public byte @Nullable [] receive() {
        try {
            if (gone) return null;
            session.join().demand();
            return inbox.take().orElse(null);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    @Override
    public void end(String failure) {
        close(failure.isEmpty() ? StatusCode.NORMAL : StatusCode.SERVER_ERROR, failure);
    }

    void refuse(int httpStatus, String reason) {
        close(httpStatus / 100 == 4 ? StatusCode.POLICY_VIOLATION : StatusCode.SERVER_ERROR, reason);
    }

    private void close(int status, String reason) {
        CharBuffer text = CharBuffer.wrap(reason);
        UTF_8.newEncoder().encode(text, ByteBuffer.allocate(MAX_REASON_BYTES), true);
        session.join().close(status, reason.substring(0, text.position()), Callback.NOOP);
    }

    private void leave() {
        gone = true;
        inbox.add(Optional.empty());
    }
}
