package dev.caravan.cli.command;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Connection;
import dev.caravan.cli.client.TlsSettings;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.JobStub;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A command that talks to an agent. */
public abstract class ApiCommand extends Command {
    private static final String DEFAULT_ADDRESS = "http://127.0.0.1:4646";

    private final Supplier<String> address =
            inherited("address", "ADDR", "url", "The agent's HTTP API; " + DEFAULT_ADDRESS + " by default.");
    private final Supplier<String> region =
            inherited("region", "REGION", "name", "The region to ask; the agent's own by default.");
    private final Option<String> namespaceOption =
            declare("namespace", "NAMESPACE", "name", "The namespace to work in. Lists take * for all.");
    private final Supplier<String> namespace = orSetting(namespaceOption, "NAMESPACE");
    private final Supplier<String> token = inherited("token", "TOKEN", "secret", "The ACL token to send.");
    private final Supplier<String> caCert =
            inherited("ca-cert", "CACERT", "file", "The authorities, in PEM, that vouch for the agent.");
    private final Supplier<String> caPath =
            inherited("ca-path", "CAPATH", "folder", "A folder of such files, if there is no -ca-cert.");
    private final Supplier<String> clientCert =
            inherited("client-cert", "CLIENT_CERT", "file", "The certificate, in PEM, to show the agent.");
    private final Supplier<String> clientKey =
            inherited("client-key", "CLIENT_KEY", "file", "The unencrypted key of that certificate.");
    private final Supplier<String> serverName =
            inherited("tls-server-name", "TLS_SERVER_NAME", "name", "The name that the agent's certificate must have.");
    private final Option<Boolean> skipVerify =
            general.flag("tls-skip-verify", "Accept any certificate, which is unsafe. Also CARAVAN_SKIP_VERIFY.");
    private Map<String, String> configured = Map.of();
    private @Nullable ApiClient api;

    protected ApiCommand(Terminal terminal, String synopsis, String description) {
        super(terminal, synopsis, description);
    }

    private Supplier<String> inherited(String flag, String variable, String placeholder, String help) {
        Option<String> option = declare(flag, variable, placeholder, help);
        return () ->
                option.get().isEmpty() && !configured.getOrDefault(flag, "").isEmpty()
                        ? configured.getOrDefault(flag, "")
                        : orSetting(option, variable).get();
    }

    private Option<String> declare(String flag, String variable, String placeholder, String help) {
        return general.text(flag, placeholder, help + " Also CARAVAN_" + variable + " or NOMAD_" + variable + ".");
    }

    private Supplier<String> orSetting(Option<String> option, String variable) {
        return () -> option.get().isEmpty() ? terminal.setting(variable) : option.get();
    }

    /** Values from a command's own configuration file, by the names of the flags that go before them. */
    protected final void fallBackOn(Map<String, String> values) {
        configured = values;
    }

    protected final UiFlag uiFlag() {
        return new UiFlag(this);
    }

    protected final ApiClient api() {
        if (api == null) {
            Thread.ofPlatform().daemon().start(ApiCommand::warmUp);
            api = new ApiClient(connectTo(address()), namespace.get(), region.get());
        }
        return api;
    }

    /** The decoder and the time zone take as long to set up as the first request does, so the two overlap. */
    private static void warmUp() {
        JsonCodec.read(JobStub.class, "{\"JobSummary\":{}}");
        JsonCodec.read(AllocationStub.class, "{}");
        Times.now();
    }

    protected final String address() {
        return address.get().isEmpty() ? DEFAULT_ADDRESS : address.get();
    }

    /** As given by the flag, whatever the environment says. */
    protected final String namespaceFlag() {
        return namespaceOption.get();
    }

    protected final String token() {
        return token.get();
    }

    protected final Connection connectTo(String url) {
        return new Connection(url, token(), terminal.setting("HTTP_AUTH"), tls());
    }

    protected final Connection connectWithoutToken() {
        return new Connection(address(), "", terminal.setting("HTTP_AUTH"), tls());
    }

    protected final TlsSettings tls() {
        String skip = terminal.setting("SKIP_VERIFY");
        boolean skipByDefault = skip.equals("1") || skip.equalsIgnoreCase("t") || skip.equalsIgnoreCase("true");
        return new TlsSettings(
                caCert.get(),
                caPath.get(),
                clientCert.get(),
                clientKey.get(),
                serverName.get(),
                skipVerify.orElse(skipByDefault));
    }
}
