package dev.caravan.cli.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.acl.Authenticator;
import dev.caravan.api.http.HttpListener;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Router;
import dev.caravan.protocol.ConnectionLimits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class HttpLimitsTest {
    private int port;

    @Test
    void connectionOverTheLimitGetsA429UntilAnotherHasClosed() throws Exception {
        try (ServerSocket free = new ServerSocket(0)) {
            port = free.getLocalPort();
        }
        var limits = new ConnectionLimits(1, Duration.ZERO);
        try (HttpListener listener = HttpListener.open(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), port)), Map.of(), limits, null)) {
            listener.serve(new Router(List.of(), Authenticator.OPEN, _ -> Reply.empty(200)));
            try (Socket first = new Socket(InetAddress.getLoopbackAddress(), port)) {
                assertThat(ask(first)).isEqualTo("HTTP/1.1 200");
                assertThat(askAfresh()).isEqualTo("HTTP/1.1 429");
            }
            while (!askAfresh().equals("HTTP/1.1 200")) Thread.sleep(20);
        }
    }

    @Test
    void oversizedHeadersAndBodiesAreRefused() throws Exception {
        try (ServerSocket free = new ServerSocket(0)) {
            port = free.getLocalPort();
        }
        var limits = new ConnectionLimits(0, Duration.ZERO);
        try (HttpListener listener = HttpListener.open(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), port)), Map.of(), limits, null)) {
            listener.serve(new Router(List.of(), Authenticator.OPEN, _ -> Reply.empty(200)));
            int tooMany = (32 << 20) + 1;
            assertThat(askWith("/v1/jobs", "X-Long: " + "x".repeat(64 << 10), 0))
                    .isEqualTo("HTTP/1.1 431");
            assertThat(upload("/v1/jobs", tooMany)).isEqualTo("HTTP/1.1 413");
            assertThat(upload("/v1/operator/snapshot", tooMany)).isNotEqualTo("HTTP/1.1 413");
            assertThat(upload("/v1/operator/snapshot", (63 << 20) + 1)).isEqualTo("HTTP/1.1 413");
        }
    }

    @Test
    void replyThatBreaksOffCannotPassForWholeOnAConnectionThatIsToClose() throws Exception {
        try (ServerSocket free = new ServerSocket(0)) {
            port = free.getLocalPort();
        }
        Reply broken = new Reply(200, Map.of(), false, out -> {
            out.write(new byte[100_000]);
            throw new IOException("the leader has gone");
        });
        try (HttpListener listener = HttpListener.open(
                        List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), port)),
                        Map.of(),
                        new ConnectionLimits(0, Duration.ZERO),
                        null);
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            listener.serve(new Router(List.of(), Authenticator.OPEN, _ -> broken));
            socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: here\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains("Transfer-Encoding: chunked")
                    .doesNotEndWith("\r\n0\r\n\r\n");
        }
    }

    private String upload(String path, int bytes) throws IOException {
        return askWith(path, "Content-Length: " + bytes, bytes);
    }

    private String askWith(String path, String header, int bodyBytes) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write("PUT %s HTTP/1.1\r\nHost: here\r\n%s\r\n\r\n"
                            .formatted(path, header)
                            .getBytes(UTF_8));
            socket.getOutputStream().write(new byte[bodyBytes]);
            return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
        }
    }

    private String askAfresh() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return ask(socket);
        }
    }

    private static String ask(Socket socket) throws IOException {
        socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: here\r\n\r\n".getBytes(UTF_8));
        return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
    }
}
