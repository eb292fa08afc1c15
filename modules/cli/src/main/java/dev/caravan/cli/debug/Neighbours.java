package dev.caravan.cli.debug;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.client.Connection;
import dev.caravan.cli.client.TlsSettings;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** The Consul agent and the Vault server that a capture also asks, if a flag or the environment says where they are. */
final class Neighbours {
    /** One program's flags, each of which falls back on the variable that the program's own CLI reads. */
    private final class Neighbour {
        private final String name;
        private final Supplier<String> address;
        private final Supplier<String> token;
        private final Supplier<TlsSettings> tls;

        Neighbour(String name, String addressFlag, String variablePrefix) {
            this.name = name;
            String upper = name.toUpperCase(Locale.ROOT);
            address = setting(
                    name + "-" + addressFlag,
                    "url",
                    variablePrefix + "_ADDR",
                    "Where to find it, if it is to be asked.");
            token = setting(name + "-token", "secret", variablePrefix + "_TOKEN", "The token to send it.");
            Supplier<String> authority =
                    setting(name + "-ca-cert", "file", upper + "_CACERT", "The authorities that vouch for it.");
            Supplier<String> folder =
                    setting(name + "-ca-path", "folder", upper + "_CAPATH", "A folder of such files.");
            Supplier<String> certificate =
                    setting(name + "-client-cert", "file", upper + "_CLIENT_CERT", "The certificate to show it.");
            Supplier<String> key =
                    setting(name + "-client-key", "file", upper + "_CLIENT_KEY", "The key of that certificate.");
            tls = () -> new TlsSettings(authority.get(), folder.get(), certificate.get(), key.get(), "", false);
        }

        void ask(Capture capture, String file, String path, String tokenHeader, String secret) {
            if (address.get().isEmpty()) return;
            capture.save("cluster/" + name + "-" + file + ".json", () -> {
                String url = address.get().contains("://") ? address.get() : "http://" + address.get();
                HttpURLConnection reply = new Connection(url, "", "", tls.get())
                        .send("GET", path, secret.isEmpty() ? Map.of() : Map.of(tokenHeader, secret), null);
                // Vault tells of its health by the status, so any reply is worth keeping.
                try (InputStream body = Connection.bodyOf(reply)) {
                    return body.readAllBytes();
                } catch (IOException e) {
                    throw CommandException.cannot("read the reply", e);
                }
            });
        }
    }

    private final Options options;
    private final Terminal terminal;
    private final Neighbour consul;
    private final Neighbour vault;
    private final Supplier<String> consulTokenFile;

    Neighbours(Options options, Terminal terminal) {
        this.options = options;
        this.terminal = terminal;
        consul = new Neighbour("consul", "http-addr", "CONSUL_HTTP");
        vault = new Neighbour("vault", "address", "VAULT");
        consulTokenFile =
                setting("consul-token-file", "file", "CONSUL_HTTP_TOKEN_FILE", "A file that holds the token.");
    }

    private Supplier<String> setting(String flag, String placeholder, String variable, String help) {
        Option<String> option = options.text(flag, placeholder, help + " Also " + variable + ".");
        return () -> option.orElse(terminal.environment().getOrDefault(variable, ""));
    }

    void ask(Capture capture) {
        boolean fromFile = consul.token.get().isEmpty()
                && !consulTokenFile.get().isEmpty()
                && !consul.address.get().isEmpty();
        String secret = fromFile
                ? new String(terminal.read(consulTokenFile.get()), UTF_8)
                        .replace("\uFEFF", "")
                        .strip()
                : consul.token.get();
        consul.ask(capture, "agent-self", "/v1/agent/self", "X-Consul-Token", secret);
        consul.ask(capture, "agent-members", "/v1/agent/members", "X-Consul-Token", secret);
        consul.ask(capture, "leader", "/v1/status/leader", "X-Consul-Token", secret);
        vault.ask(capture, "sys-health", "/v1/sys/health", "X-Vault-Token", vault.token.get());
    }
}
