package dev.caravan.protocol;

import java.io.IOException;

/** Serves streams of one name, each on a virtual thread of its own. */
@FunctionalInterface
public interface StreamHandler {
    /** Returning ends the stream cleanly. Throwing fails it, and the opener is given the exception's message. */
    void handle(MessageStream stream, Caller caller) throws IOException, InterruptedException;
}
