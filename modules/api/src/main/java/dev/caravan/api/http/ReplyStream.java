package dev.caravan.api.http;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.RetainableByteBuffer;
import org.eclipse.jetty.server.Response;

/**
 * The body of an HTTP reply. A small one goes out in one write, with its length; a large one is streamed, and
 * compressed if the client allows.
 */
final class ReplyStream extends OutputStream {
    private static final int PIECE_BYTES = 64 << 10;

    /** A live reply keeps its buffer for as long as it lasts, and there may be thousands. */
    private static final int LIVE_PIECE_BYTES = 4 << 10;

    /** Less than this fits one packet anyway. */
    private static final int WORTH_COMPRESSING_BYTES = 1400;

    private final Response response;
    private final boolean live;
    private final RetainableByteBuffer pooled;
    private final ByteBuffer buffer;
    private boolean mayCompress;
    private OutputStream sink = new Pieces();

    /** Fills one of Jetty's pooled buffers, which the socket takes without a copy, and sends it whenever it is full. */
    private final class Pieces extends OutputStream {
        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                if (!buffer.hasRemaining()) send(false);
                int part = Math.min(length - done, buffer.remaining());
                buffer.put(bytes, offset + done, part);
                done += part;
            }
        }
    }

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, 8192);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    ReplyStream(Response response, boolean live, boolean mayCompress) {
        this.response = response;
        this.live = live;
        this.mayCompress = mayCompress;
        pooled = response.getRequest()
                .getComponents()
                .getByteBufferPool()
                .acquire(live ? LIVE_PIECE_BYTES : PIECE_BYTES, true);
        buffer = pooled.getByteBuffer().clear();
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (mayCompress && buffer.position() + length >= WORTH_COMPRESSING_BYTES) {
            mayCompress = false;
            response.getHeaders().put(HttpHeader.CONTENT_ENCODING, "gzip");
            byte[] soFar = new byte[buffer.position()];
            buffer.flip().get(soFar).clear();
            sink = new QuickGzip(sink);
            sink.write(soFar);
        }
        sink.write(bytes, offset, length);
    }

    @Override
    public void flush() throws IOException {
        if (live) send(false);
    }

    void finish() throws IOException {
        sink.close();
        send(true);
        // Not after a failure, when Jetty may still be reading it. The pool does without a buffer that never comes
        // back.
        pooled.release();
    }

    private void send(boolean last) throws IOException {
        // For a client that says "Connection: close", Jetty would end the body by closing, just as a failure does.
        if (!last
                && !response.isCommitted()
                && !response.getHeaders().contains(HttpHeader.CONTENT_LENGTH)
                && response.getRequest().getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_1_1)
            response.getHeaders().put(HttpHeader.TRANSFER_ENCODING, "chunked");
        Content.Sink.write(response, last, buffer.flip());
        buffer.clear();
    }
}
