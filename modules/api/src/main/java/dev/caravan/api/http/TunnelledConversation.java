package dev.caravan.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.protocol.MessageStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The far end of a conversation that a {@link Tunnel} carries. Towards the user, a first byte tells what a message is. */
final class TunnelledConversation implements Conversation {
    private static final byte MESSAGE = 0;
    private static final byte END = 1;

    private final MessageStream stream;

    TunnelledConversation(MessageStream stream) {
        this.stream = stream;
    }

    /** The near end: passes messages both ways until the user has gone, and closes the stream. */
    static void relay(Conversation user, MessageStream stream) {
        Thread.startVirtualThread(() -> user.end(passBack(stream, user)));
        try (stream) {
            for (byte[] message = user.receive(); message != null; message = user.receive()) {
                try {
                    stream.send(message);
                } catch (IOException _) {
                    // The other direction tells the user why the stream has ended.
                }
            }
        }
    }

    /** Returns the failure that ended the conversation, if any. */
    private static String passBack(MessageStream stream, Conversation user) {
        try (stream) {
            for (byte[] tagged = stream.receive(); tagged != null; tagged = stream.receive()) {
                byte[] content = Arrays.copyOfRange(tagged, 1, tagged.length);
                if (tagged[0] == END) return new String(content, UTF_8);
                user.send(content);
            }
            return "the node broke off the connection";
        } catch (IOException e) {
            return "lost the connection to the node: " + e.getMessage();
        }
    }

    @Override
    public void send(byte[] message) throws IOException {
        stream.send(tagged(MESSAGE, message));
    }

    @Override
    public byte @Nullable [] receive() {
        try {
            return stream.receive();
        } catch (IOException _) {
            return null;
        }
    }

    @Override
    public void end(String failure) {
        try {
            stream.send(tagged(END, failure.getBytes(UTF_8)));
        } catch (IOException _) {
            // Nobody is left to tell.
        }
    }

    private static byte[] tagged(byte tag, byte[] content) {
        return ByteBuffer.allocate(1 + content.length).put(tag).put(content).array();
    }
}
