package dev.caravan.node.files;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A stream of a file or a log, read by one thread. */
public interface Frames extends AutoCloseable {
    /** Returns the next frame within about a second, or null at the end. */
    @Nullable
    Frame next() throws IOException, InterruptedException;

    @Override
    void close() throws IOException;
}
