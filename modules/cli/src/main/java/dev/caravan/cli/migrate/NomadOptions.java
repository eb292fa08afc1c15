package dev.caravan.cli.migrate;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Connection;
import dev.caravan.cli.client.TlsSettings;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import java.util.Map;
import java.util.function.Supplier;

/** The flags that say how to reach Nomad. They fall back on its own variables, and never on Caravan's. */
final class NomadOptions {
    private final Options options;
    private final Map<String, String> environment;
    private final Option<String> address;
    private final Option<Boolean> skipVerify;
    private final Option<Integer> pageSize;
    private final Supplier<String> region;
    private final Supplier<String> token;
    private final Supplier<String> caCert;
    private final Supplier<String> caPath;
    private final Supplier<String> clientCert;
    private final Supplier<String> clientKey;
    private final Supplier<String> serverName;

    NomadOptions(Options options, Terminal terminal) {
        this.options = options;
        environment = terminal.environment();
        address = options.text("from", "url", "The HTTP API of an agent of the Nomad cluster. Required.");
        region = declare("region", "REGION", "name", "The region to read; that agent's own by default.");
        token = declare("token", "TOKEN", "secret", "A management token of Nomad's.");
        caCert = declare("ca-cert", "CACERT", "file", "The authorities, in PEM, that vouch for Nomad.");
        caPath = declare("ca-path", "CAPATH", "folder", "A folder of such files.");
        clientCert = declare("client-cert", "CLIENT_CERT", "file", "The certificate, in PEM, to show Nomad.");
        clientKey = declare("client-key", "CLIENT_KEY", "file", "The unencrypted key of that certificate.");
        serverName =
                declare("tls-server-name", "TLS_SERVER_NAME", "name", "The name that Nomad's certificate must have.");
        skipVerify = options.flag(
                "from-tls-skip-verify", "Accept any certificate from Nomad, which is unsafe. Also NOMAD_SKIP_VERIFY.");
        pageSize =
                options.smallNumber("per-page", "count", "How many rows of a list to ask for at once; 100 by default.");
    }

    private Supplier<String> declare(String flag, String variable, String placeholder, String help) {
        Option<String> option = options.text("from-" + flag, placeholder, help + " Also NOMAD_" + variable + ".");
        return () -> option.orElse(setting(variable));
    }

    private String setting(String variable) {
        return environment.getOrDefault("NOMAD_" + variable, "");
    }

    String token() {
        return token.get();
    }

    Nomad connect() {
        if (address.get().isEmpty())
            throw new UsageException("Name the Nomad cluster, as in -from=http://127.0.0.1:4646");
        var tls = new TlsSettings(
                caCert.get(),
                caPath.get(),
                clientCert.get(),
                clientKey.get(),
                serverName.get(),
                skipVerify.orElse(setting("SKIP_VERIFY").matches("(?i)1|t|true")));
        var connection = new Connection(address.get(), token.get(), setting("HTTP_AUTH"), tls);
        return new Nomad(new ApiClient(connection, "", region.get()), pageSize.get() == 0 ? 100 : pageSize.get());
    }
}
