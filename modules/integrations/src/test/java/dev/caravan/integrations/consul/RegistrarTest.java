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
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class RegistrarTest {
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    private final Registrar.Listener listener = new Registrar.Listener() {
        @Override
        public void observed(Map<String, Registration> registered, Map<String, String> statuses) {
            if (!registered.isEmpty()) heard.add("registered " + new TreeSet<>(registered.keySet()));
        }

        @Override
        public void refused(Registration registration, String reason) {
            heard.add(registration.id() + " " + reason);
        }
    };

    private HttpServer server;
    private ConsulClient client;
    private Registrar registrar;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", RegistrarTest::answer);
        server.start();
        client = new ConsulClient(
                ConsulConfig.at("127.0.0.1:" + server.getAddress().getPort()));
        registrar = new Registrar(client, folder.resolve("ledger.json"));
        registrar.want("a", List.of(service("plain", "")), listener);
        registrar.want("b", List.of(service("odd", "team")), listener);
    }

    @AfterEach
    void stop() {
        registrar.close();
        client.close();
        server.stop(0);
    }

    @Test
    void namespaceThatConsulRefusesHoldsUpNoOtherService() throws Exception {
        registrar.start(false);

        assertThat(heard.take()).isEqualTo("odd status 400: no namespaces");
        assertThat(heard.take()).isEqualTo("registered [plain]");
    }

    @Test
    void consulThatHasNoNamespacesIsSentNone() throws Exception {
        client.facts();
        registrar.start(false);

        assertThat(heard.take()).isEqualTo("registered [odd, plain]");
    }

    private static Registration service(String id, String namespace) {
        return new Registration(id, new Caller("", namespace), Map.of("ID", id), Set.of());
    }

    private static void answer(HttpExchange exchange) throws IOException {
        boolean refused = exchange.getRequestURI().toString().contains("ns=");
        String found =
                exchange.getRequestURI().getPath().endsWith("/self") ? "{\"Config\": {\"Version\": \"1.20.0\"}}" : "{}";
        try (exchange) {
            exchange.getRequestBody().close();
            exchange.sendResponseHeaders(refused ? 400 : 200, 0);
            exchange.getResponseBody().write((refused ? "no namespaces" : found).getBytes(UTF_8));
        }
    }
}
