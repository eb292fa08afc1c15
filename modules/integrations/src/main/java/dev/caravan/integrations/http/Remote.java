package dev.caravan.integrations.http;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where another program's HTTP API is.
 *
 * @param base the scheme, host and port, and a path if the API is behind one; it has no final slash
 * @param socket the Unix socket to dial instead of the host, if any
 */
public record Remote(URI base, @Nullable Path socket, RemoteTls tls) {
    private static final String UNIX = "unix://";
    private static final int KNOCK_MILLIS = 2000;

    /**
     * Reads {@code http://HOST:PORT}, {@code https://HOST:PORT}, {@code unix:///PATH} or {@code HOST:PORT}.
     *
     * @param secure whether an address that names no scheme is one for TLS
     * @throws IllegalArgumentException with a message for the operator
     */
    public static Remote parse(String address, boolean secure, RemoteTls tls) {
        if (address.startsWith(UNIX) && address.length() > UNIX.length())
            return new Remote(URI.create("http://localhost"), Path.of(address.substring(UNIX.length())), tls);
        String whole = address.contains("://") ? address : (secure ? "https://" : "http://") + address;
        try {
            URI base = new URI(whole.replaceFirst("/+$", ""));
            if (base.getHost() != null
                    && base.getPort() <= 0xffff
                    && List.of("http", "https").contains(base.getScheme())) return new Remote(base, null, tls);
        } catch (URISyntaxException _) {
            // Refused below, as any other address that is of no use.
        }
        throw new IllegalArgumentException("\"" + address
                + "\" is not of the form HOST:PORT, http://HOST:PORT, https://HOST:PORT or unix:///PATH");
    }

    public boolean isSecure() {
        return base.getScheme().equals("https");
    }

    /** An IPv6 address comes without its brackets. */
    public String host() {
        return base.getHost().replaceAll("[\\[\\]]", "");
    }

    public int port() {
        if (base.getPort() >= 0) return base.getPort();
        return isSecure() ? 443 : 80;
    }

    /** Whether anything listens there. It sends nothing, and loads no HTTP client. */
    public boolean isListening() {
        if (socket != null) return Files.exists(socket);
        try (var knock = new Socket()) {
            knock.connect(new InetSocketAddress(host(), port()), KNOCK_MILLIS);
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    @Override
    public String toString() {
        return socket == null ? base.toString() : UNIX + socket;
    }
}
