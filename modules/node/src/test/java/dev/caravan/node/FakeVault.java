package dev.caravan.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** As much of Vault's API as a node uses, behind a standby that redirects to it. Tokens and leases are numbered. */
final class FakeVault implements AutoCloseable {
    final AtomicInteger logins = new AtomicInteger();
    final AtomicInteger renewals = new AtomicInteger();
    final AtomicInteger leases = new AtomicInteger();
    final Set<String> tokens = ConcurrentHashMap.newKeySet();
    volatile boolean sealed;
    volatile Duration leaseDelay = Duration.ZERO;
    volatile boolean unrouted;
    volatile boolean allowsNothing;
    volatile String namespace = "";

    private final HttpServer active = listen();
    private final HttpServer standby = listen();

    FakeVault() throws IOException {
        active.createContext("/", this::serve);
        standby.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("Location", addressOf(active) + exchange.getRequestURI());
            reply(exchange, 307, "{}");
        });
        active.start();
        standby.start();
    }

    String address() {
        return addressOf(standby);
    }

    @Override
    public void close() {
        active.stop(0);
        standby.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath().substring("/v1/".length());
        String token = String.valueOf(exchange.getRequestHeaders().getFirst("X-Vault-Token"));
        if (path.equals("sys/health")) reply(exchange, sealed ? 503 : 200, "{'version': '1.20.0'}");
        else if (unrouted) reply(exchange, 404, "404 page not found");
        else if (sealed) reply(exchange, 503, "{'errors': ['Vault is sealed']}");
        else if (path.equals("auth/jwt-nomad/login")) logIn(exchange);
        else if (allowsNothing || !tokens.contains(token)) reply(exchange, 403, "{'errors': ['permission denied']}");
        else serve(exchange, path);
    }

    private void serve(HttpExchange exchange, String path) throws IOException {
        if (path.equals("db/creds")) LockSupport.parkNanos(leaseDelay.toNanos());
        switch (path) {
            case "auth/token/renew-self" -> {
                renewals.incrementAndGet();
                reply(exchange, 200, "{'auth': {'lease_duration': 1, 'renewable': true}}");
            }
            case "sys/internal/ui/mounts/kv/db" ->
                reply(exchange, 200, "{'data': {'type': 'kv', 'path': 'kv/', 'options': {'version': '2'}}}");
            case "kv/data/db" ->
                reply(exchange, 200, "{'data': {'data': {'password': 'sesame', 'port': 12345678}, 'metadata': {}}}");
            case "codes" -> reply(exchange, 200, "{'data': {'spare': ['sesame']}}");
            case "db/creds" ->
                reply(
                        exchange,
                        200,
                        "{'lease_id': 'l', 'lease_duration': 3600, 'renewable': true, 'data': {'user': 'user-%d'}}"
                                .formatted(leases.incrementAndGet()));
            default -> reply(exchange, 404, "{'errors': []}");
        }
    }

    private void logIn(HttpExchange exchange) throws IOException {
        if (new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("absent")) {
            reply(exchange, 400, "{'errors': ['role could not be found']}");
            return;
        }
        namespace = String.valueOf(exchange.getRequestHeaders().getFirst("X-Vault-Namespace"));
        String token = "token-" + logins.incrementAndGet();
        tokens.add(token);
        reply(
                exchange,
                200,
                "{'auth': {'client_token': '%s', 'lease_duration': 1, 'renewable': true}}".formatted(token));
    }

    private static void reply(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            exchange.getRequestBody().close();
            byte[] body = json.replace('\'', '"').getBytes(UTF_8);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static HttpServer listen() throws IOException {
        return HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    }

    private static String addressOf(HttpServer server) {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }
}
