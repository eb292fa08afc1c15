package dev.caravan.cli.output;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Ends a command. The message is all that the user sees. */
public class CommandException extends RuntimeException {
    public CommandException(String message) {
        super(message);
    }

    public CommandException(String message, Throwable cause) {
        super(message, cause);
    }

    /** @param action such as {@code read "web.hcl"} */
    public static CommandException cannot(String action, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "it already exists";
            case UnknownHostException _ -> "no such host";
            case FileSystemException failure when failure.getReason() != null -> failure.getReason();
            default -> requireNonNullElse(cause.getMessage(), "the operation failed");
        };
        return new CommandException("Cannot " + action + ": " + reason, cause);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
