package dev.caravan.cli.client;

import dev.caravan.cli.output.CommandException;
import java.io.IOException;

/** No answer came from the agent. */
public final class UnreachableException extends CommandException {
    UnreachableException(String address, IOException cause) {
        super(cannot("reach the agent at " + address, cause).getMessage(), cause);
    }
}
