package dev.caravan.drivers.docker.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;

/** A piece of what a container prints. With no terminal, the engine sends both streams as one series of these. */
public record OutputFrame(boolean isError, byte[] bytes) {
    private static final int HEADER_BYTES = 8;
    private static final int STDERR = 2;
    private static final int ENGINE_ERROR = 3;

    /** Nothing at the end of the stream. */
    public static Optional<OutputFrame> read(InputStream in) throws IOException {
        byte[] header = in.readNBytes(HEADER_BYTES);
        if (header.length == 0) return Optional.empty();
        int length = header.length == HEADER_BYTES ? ByteBuffer.wrap(header).getInt(4) : -1;
        byte[] bytes = in.readNBytes(Math.max(0, length));
        if (bytes.length != length) throw new EOFException("the Docker engine broke off a container's output");
        if (header[0] == ENGINE_ERROR) throw new IOException(new String(bytes, UTF_8).strip());
        return Optional.of(new OutputFrame(header[0] == STDERR, bytes));
    }
}
