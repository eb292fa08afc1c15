package dev.caravan.integrations.consul;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class RegistrarTest {
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    private final Registrar.Listener listener = new Registrar.Listener() {
        @Override
        public void observed(Map<String, Registration> registered, Map<String, String> statuses) {
            if (!registered.isEmpty()) heard.add("registered " + registered.keySet());
        }

        @Override
        public void refused(Registration registration, String reason) {
            heard.add(registration.id() + " " + reason);
        }
    };

    @Test
    void namespaceThatConsulRefusesHoldsUpNoOtherService(@TempDir Path folder) throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", RegistrarTest::answer);
        server.start();
        try (var client = new ConsulClient(
                        ConsulConfig.at("127.0.0.1:" + server.getAddress().getPort()));
                var registrar = new Registrar(client, folder.resolve("ledger.json"))) {
            registrar.want("a", List.of(service("plain", "")), listener);
            registrar.want("b", List.of(service("odd", "team")), listener);
            registrar.start(false);

            assertThat(heard.take()).isEqualTo("odd status 400: no namespaces");
            assertThat(heard.take()).isEqualTo("registered [plain]");
        } finally {
            server.stop(0);
        }
    }

    private static Registration service(String id, String namespace) {
        return new Registration(id, new Caller("", namespace), Map.of("ID", id), Set.of());
    }

    private static void answer(HttpExchange exchange) throws IOException {
        boolean refused = exchange.getRequestURI().toString().contains("ns=");
        try (exchange) {
            exchange.getRequestBody().close();
            exchange.sendResponseHeaders(refused ? 400 : 200, 0);
            exchange.getResponseBody().write((refused ? "no namespaces" : "{}").getBytes(UTF_8));
        }
    }
}
