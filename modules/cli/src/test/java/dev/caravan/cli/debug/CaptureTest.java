package dev.caravan.cli.debug;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Connection;
import dev.caravan.cli.client.TlsSettings;
import dev.caravan.cli.output.Terminal;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaptureTest {
    @TempDir
    Path folder;

    @Test
    void reportOfUnhealthyServersGetsItsFile() throws Exception {
        HttpServer agent = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        agent.createContext("/", exchange -> {
            boolean isHealth = exchange.getRequestURI().getPath().endsWith("/health");
            byte[] body = (isHealth ? "{\"Healthy\":false}" : "too many connections").getBytes(UTF_8);
            exchange.sendResponseHeaders(429, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        agent.start();
        try {
            var connection =
                    new Connection("http://127.0.0.1:" + agent.getAddress().getPort(), "", "", TlsSettings.NONE);
            var terminal = new Terminal(
                    InputStream.nullInputStream(),
                    OutputStream.nullOutputStream(),
                    OutputStream.nullOutputStream(),
                    Map.of(),
                    Terminal.Attended.NONE);
            var capture = new Capture(
                    new ApiClient(connection, "", ""), new Bundle(folder.resolve("b")), false, terminal, false);
            capture.interval(0);
            capture.finish(Duration.ofMinutes(1));
        } finally {
            agent.stop(0);
        }

        assertThat(folder.resolve("b/interval/0000/operator-autopilot-health.json"))
                .hasContent("{\"Healthy\":false}");
        assertThat(folder.resolve("b/errors.txt"))
                .content()
                .contains("jobs.json")
                .doesNotContain("autopilot");
    }
}
