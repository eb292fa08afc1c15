package dev.caravan.cli.setup;

import dev.caravan.cli.client.Connection;
import dev.caravan.cli.client.TlsSettings;
import dev.caravan.cli.client.UnreachableException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Vault's API, reached as its own CLI would by the {@code VAULT_*} variables. */
final class VaultAdmin {
    private static final int NOT_FOUND = 404;
    private static final int REDIRECT = 307;

    private final Map<String, String> headers = new TreeMap<>();
    private final TlsSettings tls;
    private Connection connection;

    VaultAdmin(Terminal terminal) {
        UnaryOperator<String> variable = name -> terminal.environment().getOrDefault(name, "");
        tls = new TlsSettings(
                variable.apply("VAULT_CACERT"),
                variable.apply("VAULT_CAPATH"),
                variable.apply("VAULT_CLIENT_CERT"),
                variable.apply("VAULT_CLIENT_KEY"),
                variable.apply("VAULT_TLS_SERVER_NAME"),
                variable.apply("VAULT_SKIP_VERIFY").matches("(?i)1|t|true"));
        String address = variable.apply("VAULT_ADDR");
        connection = new Connection(address.isEmpty() ? "https://127.0.0.1:8200" : address, "", "", tls);
        String token = variable.apply("VAULT_TOKEN").strip();
        if (token.isEmpty()) throw new CommandException("Set VAULT_TOKEN to a token that may configure Vault");
        headers.put("X-Vault-Token", token);
        headers.put("X-Vault-Request", "true");
        if (!variable.apply("VAULT_NAMESPACE").isEmpty())
            headers.put("X-Vault-Namespace", variable.apply("VAULT_NAMESPACE"));
    }

    String address() {
        return connection.address();
    }

    /** The reply's {@code data}, or nothing if there is no such thing. */
    Optional<Map<?, ?>> read(String path) {
        return send("GET", path, null).get("data") instanceof Map<?, ?> data ? Optional.of(data) : Optional.empty();
    }

    void write(String path, Map<String, Object> body) {
        send("PUT", path, JsonCodec.write(body));
    }

    void delete(String path) {
        send("DELETE", path, null);
    }

    private Map<?, ?> send(String method, String path, byte @Nullable [] body) {
        try {
            HttpURLConnection reply = request(method, path, body);
            if (reply.getResponseCode() == REDIRECT) {
                followStandby(URI.create(String.valueOf(reply.getHeaderField("Location"))));
                reply = request(method, path, body);
            }
            int status = reply.getResponseCode();
            Map<?, ?> tree = treeOf(reply);
            if (status / 100 == 2 || (status == NOT_FOUND && method.equals("GET"))) return tree;
            Object reason = tree.get("errors") instanceof List<?> errors && !errors.isEmpty() ? errors.getFirst() : "";
            throw new CommandException("Vault answered %d to %s %s: %s"
                    .formatted(status, method, path, String.valueOf(reason).strip()));
        } catch (IOException e) {
            throw CommandException.cannot("read Vault's reply", e);
        }
    }

    private HttpURLConnection request(String method, String path, byte @Nullable [] body) {
        try {
            return connection.send(method, "/v1/" + path, headers, body);
        } catch (UnreachableException e) {
            throw CommandException.cannot(
                    "reach Vault at " + address() + " (see VAULT_ADDR)",
                    e.getCause() instanceof IOException cause ? cause : new IOException(e));
        }
    }

    private void followStandby(URI active) {
        if (address().startsWith("https:") && !"https".equals(active.getScheme()))
            throw new CommandException("Vault redirects from HTTPS to " + active);
        connection = new Connection(active.getScheme() + "://" + active.getRawAuthority(), "", "", tls);
    }

    private static Map<?, ?> treeOf(HttpURLConnection reply) throws IOException {
        try (InputStream in = Connection.bodyOf(reply)) {
            return JsonCodec.read(Object.class, in.readAllBytes()) instanceof Map<?, ?> tree ? tree : Map.of();
        } catch (CodecException _) {
            return Map.of();
        }
    }
}
