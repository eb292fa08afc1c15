package dev.caravan.api.http;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Runs a handler only for those whom its route's permission lets in, and ends their streams once it no longer does. */
record Guard(Handler handler) implements Handler {
    @Override
    public Reply handle(Request request) throws IOException, InterruptedException {
        request.checkPermission();
        Reply reply = handler.handle(request);
        if (reply.body() instanceof Reply.Spoken(var speaker))
            return Reply.conversation(user -> speaker.talk(new GuardedConversation(user, request)));
        if (!reply.live()) return reply;
        return new Reply(reply.status(), reply.headers(), true, out -> {
            try {
                reply.body().writeTo(new GuardedStream(out, request));
            } catch (Revoked _) {
                // The reader sees the stream end, and is refused if it comes back.
            }
        });
    }

    private static final class Revoked extends IOException {
        Revoked() {
            super(HttpError.PERMISSION_DENIED);
        }
    }

    /** Every stream flushes a heartbeat now and then, so a quiet one is checked too. */
    private static final class GuardedStream extends OutputStream {
        private final OutputStream out;
        private final Request request;

        GuardedStream(OutputStream out, Request request) {
            this.out = out;
            this.request = request;
        }

        @Override
        public void write(int b) throws IOException {
            out.write(b);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!request.isPermitted()) throw new Revoked();
            out.write(bytes, offset, length);
        }

        @Override
        public void flush() throws IOException {
            out.flush();
            if (!request.isPermitted()) throw new Revoked();
        }
    }

    private record GuardedConversation(Conversation user, Request request) implements Conversation {
        @Override
        public void send(byte[] message) throws IOException {
            if (endIfRevoked()) throw new Revoked();
            user.send(message);
        }

        @Override
        public byte @Nullable [] receive() {
            byte[] message = user.receive();
            while (message != null && endIfRevoked()) message = user.receive();
            return message;
        }

        @Override
        public void end(String failure) {
            user.end(failure);
        }

        private boolean endIfRevoked() {
            if (request.isPermitted()) return false;
            user.end(HttpError.PERMISSION_DENIED);
            return true;
        }
    }
}
