package dev.caravan.drivers.docker.engine;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Where an engine listens. */
public sealed interface Endpoint {
    /** An open connection. {@code endOutput} closes the sending half, and {@code socket} all of it at once. */
    record Link(InputStream in, OutputStream out, Closeable endOutput, Closeable socket) {}

    Link connect() throws IOException;

    /** What to send as the {@code Host} header. */
    String authority();

    /**
     * Reads {@code unix:///PATH}, {@code tcp://HOST:PORT}, {@code http://...} or {@code https://...}.
     *
     * @throws IllegalArgumentException if it is none of these
     */
    static Endpoint parse(String text, TlsFiles tls) {
        if (text.startsWith("unix://")) return new Unix(Path.of(text.substring("unix://".length())));
        URI uri = URI.create(text);
        if (uri.getHost() == null || !List.of("tcp", "http", "https").contains(String.valueOf(uri.getScheme()))) {
            throw new IllegalArgumentException("not the address of an engine: " + text);
        }
        boolean secure = !tls.equals(TlsFiles.NONE) || uri.getScheme().equals("https");
        int usualPort = secure ? 2376 : 2375;
        return new Tcp(uri.getHost(), uri.getPort() < 0 ? usualPort : uri.getPort(), secure ? tls : null);
    }

    record Unix(Path socket) implements Endpoint {
        @Override
        public Link connect() throws IOException {
            if (!Files.exists(socket)) throw new IOException("there is no such socket");
            SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
            return new Link(
                    Channels.newInputStream(channel),
                    Channels.newOutputStream(channel),
                    channel::shutdownOutput,
                    channel);
        }

        @Override
        public String authority() {
            return "localhost";
        }

        @Override
        public String toString() {
            return "unix://" + socket;
        }
    }

    /** An address of a kind that we do not speak, such as {@code ssh://}. */
    record Unusable(String authority) implements Endpoint {
        @Override
        public Link connect() throws IOException {
            throw new IOException("only unix:// and tcp:// addresses are supported");
        }

        @Override
        public String toString() {
            return authority;
        }
    }

    record Tcp(String host, int port, @Nullable TlsFiles tls) implements Endpoint {
        private static final int CONNECT_TIMEOUT_MILLIS = 2000;

        @Override
        public Link connect() throws IOException {
            var plain = new Socket();
            try {
                plain.connect(new InetSocketAddress(host, port), CONNECT_TIMEOUT_MILLIS);
                plain.setKeepAlive(true);
                plain.setTcpNoDelay(true);
                Socket socket = tls == null ? plain : secure(plain, tls);
                return new Link(socket.getInputStream(), socket.getOutputStream(), socket::shutdownOutput, plain);
            } catch (IOException e) {
                plain.close();
                throw e;
            }
        }

        @Override
        public String authority() {
            return host + ":" + port;
        }

        @Override
        public String toString() {
            return "tcp://" + authority();
        }

        private Socket secure(Socket plain, TlsFiles files) throws IOException {
            var socket = (SSLSocket) files.context().getSocketFactory().createSocket(plain, host, port, true);
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            return socket;
        }
    }
}
