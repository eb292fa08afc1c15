package dev.caravan.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.client.Connection;
import dev.caravan.cli.client.TlsSettings;
import dev.caravan.cli.client.UnreachableException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Consul's API, reached as its own CLI would by the {@code CONSUL_*} variables. */
final class ConsulAdmin {
    private final Map<String, String> headers = new TreeMap<>();
    private final Connection connection;

    ConsulAdmin(Terminal terminal) {
        UnaryOperator<String> variable = name -> terminal.environment().getOrDefault("CONSUL_" + name, "");
        var tls = new TlsSettings(
                variable.apply("CACERT"),
                variable.apply("CAPATH"),
                variable.apply("CLIENT_CERT"),
                variable.apply("CLIENT_KEY"),
                variable.apply("TLS_SERVER_NAME"),
                variable.apply("HTTP_SSL_VERIFY").matches("(?i)0|f|false"));
        String address = variable.apply("HTTP_ADDR").isEmpty() ? "127.0.0.1:8500" : variable.apply("HTTP_ADDR");
        String scheme = variable.apply("HTTP_SSL").matches("(?i)1|t|true") ? "https://" : "http://";
        connection = new Connection(
                address.contains("://") ? address : scheme + address, "", variable.apply("HTTP_AUTH"), tls);
        String file = variable.apply("HTTP_TOKEN_FILE");
        String token = file.isEmpty()
                ? variable.apply("HTTP_TOKEN")
                : new String(terminal.read(file), UTF_8).replace("\uFEFF", "");
        if (!token.isBlank()) headers.put("X-Consul-Token", token.strip());
        if (!variable.apply("NAMESPACE").isEmpty()) headers.put("X-Consul-Namespace", variable.apply("NAMESPACE"));
    }

    String address() {
        return connection.address();
    }

    Document get(String path) {
        return send("GET", path, null);
    }

    void put(String path, Map<String, Object> body) {
        send("PUT", path, JsonCodec.write(body));
    }

    void delete(String path) {
        send("DELETE", path, null);
    }

    private Document send(String method, String path, byte @Nullable [] body) {
        try {
            HttpURLConnection reply = connection.send(method, "/v1/" + path, headers, body);
            try (InputStream in = Connection.bodyOf(reply)) {
                byte[] bytes = in.readAllBytes();
                if (reply.getResponseCode() / 100 == 2) return Document.parse(bytes);
                throw new CommandException("Consul answered %d to %s %s: %s"
                        .formatted(reply.getResponseCode(), method, path, new String(bytes, UTF_8).strip()));
            }
        } catch (UnreachableException e) {
            throw CommandException.cannot(
                    "reach Consul at " + address() + " (see CONSUL_HTTP_ADDR)",
                    e.getCause() instanceof IOException cause ? cause : new IOException(e));
        } catch (IOException e) {
            throw CommandException.cannot("read Consul's reply", e);
        }
    }
}
