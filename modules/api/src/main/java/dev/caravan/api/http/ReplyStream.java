package dev.caravan.api.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;

/**
 * The body of an HTTP reply. A small one goes out in one write, with its length; a large one is streamed, and
 * compressed if the client allows.
 */
final class ReplyStream extends OutputStream {
    private static final int PIECE_BYTES = 64 << 10;

    /** Less than this fits one packet anyway. */
    private static final int WORTH_COMPRESSING_BYTES = 1400;

    private final Response response;
    private final boolean live;
    private final Buffer buffer = new Buffer();
    private boolean mayCompress;
    private OutputStream sink = buffer;

    private static final class Buffer extends ByteArrayOutputStream {
        Buffer() {
            super(2048);
        }

        ByteBuffer contents() {
            return ByteBuffer.wrap(buf, 0, count);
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
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (mayCompress && buffer.size() + length >= WORTH_COMPRESSING_BYTES) {
            mayCompress = false;
            response.getHeaders().put(HttpHeader.CONTENT_ENCODING, "gzip");
            byte[] soFar = buffer.toByteArray();
            buffer.reset();
            sink = new QuickGzip(buffer);
            sink.write(soFar);
        }
        sink.write(bytes, offset, length);
        if (buffer.size() >= PIECE_BYTES) send(false);
    }

    @Override
    public void flush() throws IOException {
        if (live) send(false);
    }

    void finish() throws IOException {
        sink.close();
        send(true);
    }

    private void send(boolean last) throws IOException {
        Content.Sink.write(response, last, buffer.contents());
        buffer.reset();
    }
}
