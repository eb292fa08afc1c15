package dev.caravan.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.linux.Descriptor;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request over a Unix socket, which the JDK's HTTP clients cannot dial. It speaks HTTP/1.0, in which a reply's body
 * is simply all that comes before the connection closes.
 */
final class UnixHttpConnection extends HttpURLConnection {
    private static final int MAX_HEAD_BYTES = 64 << 10;
    private static final int MAX_ADDRESS_BYTES = 100;

    private final Path socket;
    private final ByteArrayOutputStream requestBody = new ByteArrayOutputStream();

    /** The status line, and then the headers. */
    private List<String> head = List.of();

    private InputStream body = InputStream.nullInputStream();

    private UnixHttpConnection(Path socket, URL url) {
        super(url);
        this.socket = socket;
    }

    /** Its type keeps this class from being loaded for other addresses. */
    static HttpURLConnection to(Path socket, URL url) {
        return new UnixHttpConnection(socket, url);
    }

    @Override
    public void setRequestProperty(String name, String value) {
        if ((name + value).chars().anyMatch(c -> c == '\r' || c == '\n'))
            throw new IllegalArgumentException("a line break in a header");
        super.setRequestProperty(name, value);
    }

    @Override
    public OutputStream getOutputStream() {
        return requestBody;
    }

    @Override
    public void connect() throws IOException {
        if (connected) return;
        var request = new StringBuilder("%s %s HTTP/1.0\r\nHost: localhost\r\nContent-Length: %d\r\n"
                .formatted(method, url.getFile(), requestBody.size()));
        getRequestProperties()
                .forEach((name, values) -> values.forEach(value -> request.append(name + ": " + value + "\r\n")));
        SocketChannel channel = dial();
        try {
            OutputStream out = Channels.newOutputStream(channel);
            out.write((request + "\r\n").getBytes(UTF_8));
            requestBody.writeTo(out);
            body = new BufferedInputStream(Channels.newInputStream(channel));
            head = readHead();
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        connected = true;
    }

    /** An address holds about a hundred bytes, and a task's folder can be longer. A descriptor's path is short. */
    private SocketChannel dial() throws IOException {
        if (socket.toString().getBytes(UTF_8).length <= MAX_ADDRESS_BYTES)
            return SocketChannel.open(UnixDomainSocketAddress.of(socket));
        try (Descriptor file = Descriptor.entry(socket.toRealPath())) {
            return SocketChannel.open(UnixDomainSocketAddress.of(file.path()));
        }
    }

    private List<String> readHead() throws IOException {
        var text = new StringBuilder();
        while (text.indexOf("\r\n\r\n", Math.max(0, text.length() - 4)) < 0) {
            int next = body.read();
            if (next < 0 || text.length() > MAX_HEAD_BYTES) throw new IOException("the reply is not HTTP");
            text.append((char) next);
        }
        return text.toString().strip().lines().toList();
    }

    @Override
    public InputStream getInputStream() throws IOException {
        connect();
        return body;
    }

    @Override
    public InputStream getErrorStream() {
        return body;
    }

    @Override
    public @Nullable String getHeaderFieldKey(int line) {
        return line == 0 || line >= head.size() ? null : head.get(line).split(":", 2)[0];
    }

    @Override
    public @Nullable String getHeaderField(int line) {
        if (line >= head.size()) return null;
        return line == 0 ? head.getFirst() : head.get(line).replaceFirst("^[^:]*:\\s*", "");
    }

    @Override
    public @Nullable String getHeaderField(String name) {
        for (int line = 1; line < head.size(); line++) {
            if (name.equalsIgnoreCase(getHeaderFieldKey(line))) return getHeaderField(line);
        }
        return null;
    }

    @Override
    public void disconnect() {
        try {
            body.close();
        } catch (IOException _) {
            // Nothing more is wanted from it.
        }
    }

    @Override
    public boolean usingProxy() {
        return false;
    }
}
