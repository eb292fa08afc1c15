package dev.caravan.drivers;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** A {@link Command} that has started. Safe for any thread. */
public interface RunningCommand extends AutoCloseable {
    /** Blocks while the command is not reading. */
    void write(byte[] input) throws IOException;

    /** Tells the command that there is no more input. */
    void closeInput() throws IOException;

    /** Does nothing if the command has no terminal. */
    void resize(int rows, int columns) throws IOException;

    /** Completes, after the last of the output, with the exit code, or 128 plus the signal that ended it. */
    CompletableFuture<Integer> exit();

    /** Ends the command if it still runs. */
    @Override
    void close();
}
