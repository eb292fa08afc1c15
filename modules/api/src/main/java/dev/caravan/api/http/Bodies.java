package dev.caravan.api.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;

/**
 * Reads the bodies of requests, which come before their tokens are checked. Large ones share one budget, so that no number
 * of callers can fill the heap with them. Safe for any thread.
 */
final class Bodies {
    private static final int PIECE_BYTES = 256 << 10;

    private final Semaphore pieces;

    Bodies(int budgetBytes) {
        pieces = new Semaphore(budgetBytes / PIECE_BYTES);
    }

    /** One request's share, which it holds until it is closed. The first piece is free. */
    final class Share implements AutoCloseable {
        private int held;

        byte[] read(InputStream in, int limit) throws IOException {
            byte[] piece = in.readNBytes(PIECE_BYTES);
            if (piece.length < PIECE_BYTES) return piece;
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            for (; piece.length > 0; piece = in.readNBytes(PIECE_BYTES)) {
                if (body.size() + piece.length > limit)
                    throw new HttpError(413, "a request's body may have %d bytes at most".formatted(limit));
                if (!pieces.tryAcquire())
                    throw new HttpError(429, "this agent is reading too many large requests: try again");
                held++;
                body.write(piece);
            }
            return body.toByteArray();
        }

        @Override
        public void close() {
            pieces.release(held);
            held = 0;
        }
    }

    Share share() {
        return new Share();
    }
}
