package dev.caravan.api.http;

import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.protocol.MessageStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;

/**
 * Carries one request and its reply over a stream between agents: from a client to its server, or from a server to a
 * node. The request is one message; the reply is its head, and then its body in pieces or, for a
 * WebSocket, messages in both directions.
 */
public final class Tunnel {
    /** The stream on which a server takes requests from other agents. */
    public static final String TO_SERVER = "http.forward";

    private static final int PIECE_BYTES = 64 << 10;

    private record Head(int status, Map<String, String> headers, boolean live) {}

    private Tunnel() {}

    /** Takes the stream over, and closes it once the reply is written. */
    public static Reply forward(Request request, MessageStream stream) throws IOException {
        try {
            stream.send(request.toBytes());
            byte[] first = stream.receive();
            if (first == null) throw new IOException("the other agent gave no answer");
            Head head = BinaryCodec.read(Head.class, first);
            if (head.status() == Reply.SWITCHING_PROTOCOLS)
                return Reply.conversation(user -> TunnelledConversation.relay(user, stream));
            return new Reply(head.status(), head.headers(), head.live(), out -> {
                try (stream) {
                    for (byte[] piece = stream.receive(); piece != null; piece = stream.receive()) {
                        out.write(piece);
                        if (head.live()) out.flush();
                    }
                }
            });
        } catch (IOException | RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    public static void serve(MessageStream stream, Router router) throws IOException {
        byte[] message = stream.receive();
        if (message == null) return;
        try (Capacity.Share share = Capacity.OF_PROCESS.share()) {
            Reply reply = answer(Request.fromBytes(message), router, share);
            var out = new BufferedOutputStream(new Pieces(stream), PIECE_BYTES);
            try {
                stream.send(BinaryCodec.write(Head.class, new Head(reply.status(), reply.headers(), reply.live())));
            } finally {
                // Also if the head failed, so that the body can close its source.
                if (reply.body() instanceof Reply.Spoken(var speaker)) speaker.talk(new TunnelledConversation(stream));
                else reply.body().writeTo(out);
            }
            if (reply.status() == Reply.SWITCHING_PROTOCOLS) return;
            out.flush();
            stream.finishSending();
            stream.receive(); // until the other end has it all, and closes
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the reply was interrupted"); // a clean end would pass it off as whole
        }
    }

    private static Reply answer(Request request, Router router, Capacity.Share share) throws InterruptedException {
        try {
            share.admit(request.method());
            share.holdBody(request.body().size());
        } catch (HttpError full) {
            return Reply.text(full.status(), String.valueOf(full.getMessage()));
        }
        return router.handle(request);
    }

    private static final class Pieces extends OutputStream {
        private final MessageStream stream;

        Pieces(MessageStream stream) {
            this.stream = stream;
        }

        @Override
        public void write(int b) throws IOException {
            stream.send(new byte[] {(byte) b});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            stream.send(Arrays.copyOfRange(bytes, offset, offset + length));
        }
    }
}
