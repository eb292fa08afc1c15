package dev.caravan.cli.client;

import dev.caravan.cli.output.CommandException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;

/** No answer came from the agent. */
public final class UnreachableException extends CommandException {
    UnreachableException(String address, IOException cause) {
        super(cannot("reach the agent at " + address, cause).getMessage() + advice(address, cause), cause);
    }

    /** The JDK's words for a failed handshake do not say what to do. */
    private static String advice(String address, IOException cause) {
        if (address.startsWith("http:")
                && String.valueOf(cause.getMessage()).matches("(?i).*(invalid http|unexpected end).*"))
            return ". If the agent speaks TLS, use https://";
        if (!address.startsWith("https:") || cause instanceof ConnectException || cause instanceof UnknownHostException)
            return "";
        return String.valueOf(cause.getMessage()).contains("PKIX")
                ? ". Name the agent's authority with -ca-cert"
                : ". Check that the agent speaks TLS, and -client-cert and -tls-server-name";
    }
}
