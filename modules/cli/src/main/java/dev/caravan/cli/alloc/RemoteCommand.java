package dev.caravan.cli.alloc;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.client.JsonSocket;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.linux.OwnTerminal;
import dev.caravan.model.view.ExecFrame;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Joins this process's streams and terminal to a command inside a task. It declares the flags that steer that. */
final class RemoteCommand {
    private static final int CHUNK_BYTES = 16 << 10;
    private static final Duration RESIZE_INTERVAL = Duration.ofMillis(200);
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(10);

    private final Terminal terminal;
    private final Option<Boolean> input;
    private final Option<Boolean> tty;
    private final Option<String> escape;

    RemoteCommand(Terminal terminal, Options options) {
        this.terminal = terminal;
        input = options.flag("i", true, "Pass standard input on; -i=false does not.");
        tty = options.flag("t", "Give the command a terminal. The default is to do so when run from one.");
        escape = options.text(
                "e",
                "character",
                "With a terminal, this and a dot at the start of a line hang up; ~ by default, or none.");
    }

    /** Returns the command's exit code. */
    int run(Call call) {
        boolean withTerminal = tty.orElse(
                input.get() && terminal.attended().in() && terminal.attended().out());
        if (withTerminal && !input.get()) throw new UsageException("-i must be enabled if running with tty");
        if (withTerminal && !terminal.attended().in())
            throw new CommandException("-t needs a terminal on standard input: not a terminal");
        EscapeKeys keys = escapeKeys();
        try (JsonSocket socket = call.with("tty", String.valueOf(withTerminal)).connect()) {
            return withTerminal ? inTerminal(socket, keys) : exchange(socket, null);
        }
    }

    private @Nullable EscapeKeys escapeKeys() {
        String character = escape.orElse("~");
        if (character.isEmpty() || character.equals("none")) return null;
        if (!character.matches("\\p{ASCII}")) throw new UsageException("-e requires 'none' or a single character");
        return new EscapeKeys(character.charAt(0));
    }

    private int inTerminal(JsonSocket socket, @Nullable EscapeKeys keys) {
        try (OwnTerminal own = OwnTerminal.makeRaw()) {
            Runtime.getRuntime().addShutdownHook(new Thread(own::close));
            Thread.ofPlatform().daemon().start(() -> followSize(own, socket));
            return exchange(socket, keys);
        } catch (IOException e) {
            throw CommandException.cannot("use the terminal", e);
        }
    }

    private int exchange(JsonSocket socket, @Nullable EscapeKeys keys) {
        Thread.ofPlatform().daemon().start(() -> sendInput(socket, keys));
        Thread.ofPlatform().daemon().start(() -> keepAlive(socket));
        while (true) {
            ExecFrame frame = next(socket);
            if (frame.stdout() != null) terminal.write(frame.stdout().data().toArray());
            if (frame.stderr() != null)
                terminal.writeToErr(frame.stderr().data().toArray());
            if (frame.exited())
                return frame.result() == null ? 0 : frame.result().exitCode();
        }
    }

    private static ExecFrame next(JsonSocket socket) {
        try {
            return socket.receive(ExecFrame.class);
        } catch (CommandException e) {
            throw new CommandException("failed to exec into task: " + e.getMessage(), e);
        }
    }

    private void sendInput(JsonSocket socket, @Nullable EscapeKeys keys) {
        try {
            InputStream in = input.get() ? terminal.open("-") : InputStream.nullInputStream();
            byte[] buffer = new byte[CHUNK_BYTES];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                byte[] typed = Arrays.copyOf(buffer, count);
                byte[] passed = keys == null ? typed : keys.filter(typed);
                if (!socket.send(ExecFrame.ofStdin(ExecFrame.Chunk.of(passed, 0, passed.length)))) return;
                if (keys != null && keys.hungUp()) socket.abandon("connection closed by the escape sequence");
            }
            socket.send(ExecFrame.ofStdin(ExecFrame.Chunk.END));
        } catch (IOException e) {
            socket.abandon("cannot read standard input: " + e.getMessage());
        }
    }

    /** Java has no supported way to catch SIGWINCH, so it looks from time to time. */
    private static void followSize(OwnTerminal own, JsonSocket socket) {
        try {
            OwnTerminal.Size told = null;
            while (true) {
                OwnTerminal.Size size = own.size();
                if (!size.equals(told) && !socket.send(ExecFrame.ofSize(size.rows(), size.columns()))) return;
                told = size;
                Thread.sleep(RESIZE_INTERVAL);
            }
        } catch (IOException | InterruptedException _) {
            // The terminal has gone, and so has its size.
        }
    }

    private static void keepAlive(JsonSocket socket) {
        try {
            do {
                Thread.sleep(HEARTBEAT_INTERVAL);
            } while (socket.send(ExecFrame.HEARTBEAT));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
