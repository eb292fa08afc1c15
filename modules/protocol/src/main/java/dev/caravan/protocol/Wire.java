package dev.caravan.protocol;

import static java.util.Objects.requireNonNullElse;

import io.grpc.Drainable;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * How a stream rides on a gRPC call. A frame is one marker byte and a message. An empty frame says that the handler has
 * finished sending, for which gRPC has no signal short of ending the call.
 */
final class Wire implements MethodDescriptor.Marshaller<Optional<byte[]>> {
    static final int MAX_FRAME_BYTES = MessageStream.MAX_MESSAGE_BYTES + 1;
    static final int WINDOW_BYTES = 1 << 20;
    /** How many messages are taken off the connection before the receiver asks for them. */
    static final int READ_AHEAD = 4;

    static final int KEEPALIVE_SECONDS = 15;

    private static final String SERVICE = "caravan.v1/";

    /** gRPC prints a stack trace when a caller merely hangs up. Held here, since the JDK forgets unused loggers. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    private Wire() {}

    /** Must come before the first use of gRPC, which also warns of trifles as it loads. */
    static void quietGrpc() {
        GRPC_LOG.setLevel(Level.SEVERE);
    }

    static MethodDescriptor<Optional<byte[]>, Optional<byte[]>> method(String streamName) {
        Wire wire = new Wire();
        return MethodDescriptor.newBuilder(wire, wire)
                .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
                .setFullMethodName(SERVICE + streamName)
                .build();
    }

    static Optional<String> streamName(String method) {
        return method.startsWith(SERVICE) ? Optional.of(method.substring(SERVICE.length())) : Optional.empty();
    }

    /** The words of the innermost cause, without the transport's decoration. */
    static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) root = root.getCause();
        return requireNonNullElse(root.getMessage(), "the connection was closed")
                .replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
    }

    @Override
    public InputStream stream(Optional<byte[]> frame) {
        if (frame.isEmpty()) return new Frame(new byte[0]);
        byte[] message = frame.get();
        byte[] marked = new byte[message.length + 1];
        System.arraycopy(message, 0, marked, 1, message.length);
        return new Frame(marked);
    }

    /** gRPC would copy any other stream through a new buffer of 8 KiB. */
    private static final class Frame extends ByteArrayInputStream implements Drainable, KnownLength {
        Frame(byte[] bytes) {
            super(bytes);
        }

        @Override
        public int drainTo(OutputStream target) throws IOException {
            int length = available();
            target.write(buf, pos, length);
            pos = count;
            return length;
        }
    }

    @Override
    public Optional<byte[]> parse(InputStream frame) {
        try {
            if (frame.read() < 0) return Optional.empty();
            // gRPC holds a whole frame before it hands it over, so the length is known.
            byte[] message = new byte[frame.available()];
            new DataInputStream(frame).readFully(message);
            return Optional.of(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
