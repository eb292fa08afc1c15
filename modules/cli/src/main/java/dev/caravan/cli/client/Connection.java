package dev.caravan.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.cli.output.CommandException;
import dev.caravan.model.Release;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where an agent is, and what proves who is calling. Safe for any thread. */
public final class Connection {
    private static final String UNIX = "unix://";
    private static final int CONNECT_TIMEOUT_MILLIS = 30_000;

    private final String address;
    private final Map<String, String> credentials = new TreeMap<>();
    private final @Nullable Tls tls;
    private final @Nullable Path socket;

    /** @param basicAuth "user:password" for a proxy in front of the agent, or empty */
    public Connection(String address, String token, String basicAuth, TlsSettings tlsSettings) {
        socket = address.startsWith(UNIX) ? Path.of(address.substring(UNIX.length())) : null;
        URI uri = parse(socket == null ? address : "http://localhost");
        String user = requireNonNullElse(uri.getUserInfo(), basicAuth);
        String host = uri.getRawAuthority().substring(uri.getRawAuthority().indexOf('@') + 1);
        String path = uri.getRawPath();
        this.address =
                uri.getScheme() + "://" + host + (path.endsWith("/") ? path.substring(0, path.length() - 1) : path);
        if (!token.isBlank()) credentials.put("X-Nomad-Token", token.strip());
        if (!user.isEmpty()) {
            String pair = user.contains(":") ? user : user + ":";
            credentials.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
        }
        tls = uri.getScheme().equals("https") ? new Tls(tlsSettings) : null;
    }

    private static URI parse(String address) {

        String refusal = "Invalid address \"" + address + "\": expected one like http://127.0.0.1:4646";
        try {
            URI uri = new URI(address);
            boolean isHttp = "http".equals(uri.getScheme()) || "https".equals(uri.getScheme());
            if (!isHttp || uri.getRawAuthority() == null || uri.getPort() > 65_535) throw new CommandException(refusal);
            return uri;
        } catch (URISyntaxException e) {
            throw new CommandException(refusal, e);
        }
    }

    /** With no credentials and no final slash. */
    public String address() {
        return socket == null ? address : UNIX + socket;
    }

    /**
     * Sends a request, and waits for the reply's status, whichever it is.
     *
     * @param target an encoded path and query
     */
    public HttpURLConnection send(String method, String target, Map<String, String> headers, byte @Nullable [] body) {
        try {
            URL url = URI.create(address + target).toURL();
            var http = socket == null
                    ? (HttpURLConnection) url.openConnection(Proxy.NO_PROXY)
                    : UnixHttpConnection.to(socket, url);
            if (tls != null) tls.secure(http);
            http.setRequestMethod(method);
            http.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
            // A redirect would carry the token to wherever it points.
            http.setInstanceFollowRedirects(false);
            http.setRequestProperty("User-Agent", "Caravan/" + Release.VERSION);
            http.setRequestProperty("Accept", "*/*");
            if (body != null) http.setRequestProperty("Content-Type", "application/json");
            setHeaders(http, credentials);
            setHeaders(http, headers);
            if (body != null) write(http, body);
            if (http.getResponseCode() < 0) throw new IOException("Invalid Http response");
            return http;
        } catch (IOException e) {
            throw new UnreachableException(address(), e);
        }
    }

    JsonSocket connect(String target) {
        if (socket != null)
            throw new CommandException(
                    "This command needs a WebSocket, which the CLI cannot open over a Unix socket. Use an http:// or https:// address");
        return new JsonSocket(address, target, credentials, tls);
    }

    private static void setHeaders(HttpURLConnection http, Map<String, String> headers) {
        for (var header : headers.entrySet()) {
            try {
                http.setRequestProperty(header.getKey(), header.getValue());
            } catch (IllegalArgumentException e) {
                // The JDK's own message would show the value, which may be a token.
                throw new CommandException(
                        "The header " + header.getKey() + " holds a character that is not allowed", e);
            }
        }
    }

    private static void write(HttpURLConnection http, byte[] body) throws IOException {
        http.setDoOutput(true);
        // Also keeps the JDK from silently sending a write twice.
        http.setFixedLengthStreamingMode(body.length);
        try (OutputStream out = http.getOutputStream()) {
            out.write(body);
        }
    }

    /** The body of a reply with any status. */
    public static InputStream bodyOf(HttpURLConnection reply) throws IOException {
        if (reply.getResponseCode() < HttpURLConnection.HTTP_BAD_REQUEST) return reply.getInputStream();
        return requireNonNullElse(reply.getErrorStream(), InputStream.nullInputStream());
    }
}
