package dev.caravan.cli.acl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Listens for the browser that an identity provider sends back. */
final class OidcCallback implements AutoCloseable {
    private static final String PATH = "/oidc/callback";

    private final String address;
    private final HttpServer server;
    private final CompletableFuture<Map<String, String>> answer = new CompletableFuture<>();

    /** @param address host and port */
    OidcCallback(String address) {
        this.address = address;
        try {
            URI parsed = URI.create(redirectUri());
            if (parsed.getHost() == null || parsed.getPort() < 0) throw new IllegalArgumentException();
            server = HttpServer.create(new InetSocketAddress(parsed.getHost(), parsed.getPort()), 0);
        } catch (IllegalArgumentException _) {
            throw new UsageException("-oidc-callback-addr must be a host and a port, such as localhost:4649");
        } catch (IOException e) {
            throw CommandException.cannot("listen on " + address, e);
        }
        server.start();
    }

    String redirectUri() {
        return "http://" + address + PATH;
    }

    /** The query that the browser brings. Any page could send it here, so only one with this login's state counts. */
    CompletableFuture<Map<String, String>> expect(String authUrl) {
        String state = query(URI.create(authUrl)).getOrDefault("state", "");
        server.createContext(PATH, exchange -> {
            Map<String, String> query = query(exchange.getRequestURI());
            if (!state.equals(query.get("state"))) {
                reply(exchange, 400, "This is not the login that Caravan is waiting for.");
                return;
            }
            reply(exchange, 200, "You can close this page, and go back to your terminal.");
            answer.complete(query);
        });
        return answer;
    }

    private static Map<String, String> query(URI uri) {
        Map<String, String> fields = new HashMap<>();
        for (String pair : requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) fields.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
        }
        return fields;
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            byte[] body = (text + "\n").getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
