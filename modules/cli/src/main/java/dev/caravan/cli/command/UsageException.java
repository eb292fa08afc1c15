package dev.caravan.cli.command;

import dev.caravan.cli.output.CommandException;

/** The command line is wrong. The user is also told where the help is. */
public final class UsageException extends CommandException {
    public UsageException(String message) {
        super(message);
    }
}
