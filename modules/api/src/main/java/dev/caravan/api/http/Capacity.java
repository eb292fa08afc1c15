package dev.caravan.api.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * How many requests an agent has in hand, and how large their bodies are together. A request keeps its thread while it
 * waits for the leader, the log, a change or its reader, so this bounds all those queues. Safe for any thread.
 */
final class Capacity {
    static final Capacity OF_PROCESS = new Capacity(Runtime.getRuntime().maxMemory());

    private static final int PIECE_BYTES = 32 << 10;
    private static final int HEAP_PER_READ = 256 << 10;
    private static final int HEAP_PER_WRITE = 1 << 20;
    /** A body is copied as it is read, parsed, forwarded and stored. */
    private static final int HEAP_PER_BODY_BYTE = 16;

    /** Apart, so that readers who wait or dawdle never keep a writer out. */
    private final Semaphore reads;

    private final Semaphore writes;
    private final Semaphore pieces;
    private final long bodyBytes;

    Capacity(long heapBytes) {
        reads = new Semaphore((int) (heapBytes / HEAP_PER_READ));
        writes = new Semaphore((int) (heapBytes / HEAP_PER_WRITE));
        bodyBytes = heapBytes / HEAP_PER_BODY_BYTE;
        pieces = new Semaphore((int) (bodyBytes / PIECE_BYTES));
    }

    Share share() {
        return new Share();
    }

    /** What one request holds until it is closed. Taking more than is left throws an {@link HttpError}. */
    final class Share implements AutoCloseable {
        private @Nullable Semaphore place;
        private int heldPieces;

        void admit(String method) {
            Semaphore places = method.equals("GET") ? reads : writes;
            if (!places.tryAcquire()) throw new HttpError(429, "this agent has too many requests in hand: try again");
            place = places;
        }

        byte[] read(InputStream in, int limit) throws IOException {
            byte[] piece = in.readNBytes(PIECE_BYTES);
            if (piece.length < PIECE_BYTES) return piece;
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            for (; piece.length > 0; piece = in.readNBytes(PIECE_BYTES)) {
                if (body.size() + piece.length > limit)
                    throw new HttpError(413, "a request's body may have %d bytes at most".formatted(limit));
                holdBody(body.size() + piece.length);
                body.write(piece);
            }
            return body.toByteArray();
        }

        /** Less than a piece is free, so that small requests go on beside large ones. */
        void holdBody(int bytes) {
            if (bytes > bodyBytes) {
                throw new HttpError(
                        413,
                        "with this agent's heap, a request's body may have %d bytes at most; -Xmx in CARAVAN_JAVA_OPTS raises that"
                                .formatted(bodyBytes));
            }
            int more = bytes / PIECE_BYTES - heldPieces;
            if (!pieces.tryAcquire(more))
                throw new HttpError(429, "this agent is reading too many large requests: try again");
            heldPieces += more;
        }

        @Override
        public void close() {
            pieces.release(heldPieces);
            heldPieces = 0;
            if (place != null) place.release();
            place = null;
        }
    }
}
