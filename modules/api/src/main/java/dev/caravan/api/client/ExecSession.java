package dev.caravan.api.client;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.api.http.Conversation;
import dev.caravan.drivers.Command;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.view.ExecFrame;
import dev.caravan.node.allocation.LocalAllocation;
import dev.caravan.node.error.NodeException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** One command inside a task, in frames of JSON. The command is ended when its user goes away. */
record ExecSession(LocalAllocation allocation, String task, List<String> arguments, boolean terminal)
        implements Conversation.Speaker {
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(10);

    @Override
    public void talk(Conversation user) {
        var command = new Command(
                arguments, terminal, new Frames(user, ExecFrame::ofStdout), new Frames(user, ExecFrame::ofStderr));
        try (RunningCommand running = allocation.enter(task, command)) {
            Thread.startVirtualThread(() -> reportExit(running, user));
            for (byte[] message = user.receive(); message != null; message = user.receive()) {
                pass(JsonCodec.read(ExecFrame.class, message), running);
            }
        } catch (NodeException | CodecException e) {
            user.end(String.valueOf(e.getMessage()));
            while (user.receive() != null) {
                // Input that was under way has nowhere to go.
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static void pass(ExecFrame frame, RunningCommand command) {
        try {
            if (frame.size() != null)
                command.resize(frame.size().height(), frame.size().width());
            if (frame.stdin() == null) return;
            if (!frame.stdin().data().isEmpty())
                command.write(frame.stdin().data().toArray());
            if (frame.stdin().close()) command.closeInput();
        } catch (IOException _) {
            // A command need not read its input, and its exit is still to be told.
        }
    }

    /** A heartbeat that cannot be sent shows that the user has gone, even while input waits for the command. */
    private static void reportExit(RunningCommand command, Conversation user) {
        try {
            int code = awaitExit(command, user);
            for (ExecFrame last : List.of(
                    ExecFrame.ofStdout(ExecFrame.Chunk.END),
                    ExecFrame.ofStderr(ExecFrame.Chunk.END),
                    ExecFrame.ofExit(code))) {
                user.send(JsonCodec.write(last));
            }
            user.end("");
        } catch (IOException | ExecutionException | InterruptedException e) {
            user.end(
                    "the command failed: " + requireNonNullElse(e.getCause(), e).getMessage());
            command.close();
        }
    }

    private static int awaitExit(RunningCommand command, Conversation user)
            throws IOException, ExecutionException, InterruptedException {
        while (true) {
            try {
                return command.exit().get(HEARTBEAT_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException _) {
                user.send(JsonCodec.write(ExecFrame.HEARTBEAT));
            }
        }
    }

    private static final class Frames extends OutputStream {
        private final Conversation user;
        private final Function<ExecFrame.Chunk, ExecFrame> framing;

        Frames(Conversation user, Function<ExecFrame.Chunk, ExecFrame> framing) {
            this.user = user;
            this.framing = framing;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (length > 0) user.send(JsonCodec.write(framing.apply(ExecFrame.Chunk.of(bytes, offset, length))));
        }
    }
}
