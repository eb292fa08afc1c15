package dev.caravan.cli.acl;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Browser;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.view.AclBodies;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Exchanges an identity provider's word for a token. */
public final class Login extends ApiCommand {
    private static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(10);

    private final Option<String> methodName =
            options.text("method", "name", "The auth method; the cluster's default one by default.");
    private final Option<String> callbackAddress = options.text(
            "oidc-callback-addr", "host:port", "Where the browser comes back to; localhost:4649 by default.");
    private final Option<String> loginToken =
            options.text("login-token", "jwt", "The JWT to show, for a method of type JWT.");
    private final DataFormat format = new DataFormat(options, terminal);

    public Login(Terminal terminal) {
        super(
                terminal,
                "",
                "Logs in by an auth method, and shows the token that this earns. An OIDC method opens a browser.");
    }

    @Override
    protected int execute(List<String> arguments) {
        boolean asData = format.isChosen();
        AuthMethod method = method();
        Response token = method.type().equals(AuthMethod.OIDC) ? byBrowser(method) : byJwt(method);
        if (!asData) terminal.println("Successfully logged in via " + method.type() + " and " + method.name() + "\n");
        return Kind.TOKEN.print(token, format, terminal);
    }

    private AuthMethod method() {
        String name = methodName.get();
        return Kind.AUTH_METHOD.all(api()).list(AuthMethod.class).stream()
                .filter(method ->
                        name.isEmpty() ? method.isDefault() : method.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new CommandException(
                        name.isEmpty()
                                ? "The cluster has no default auth method, so name one with -method."
                                : "The cluster has no auth method " + Text.quote(name) + "."));
    }

    private Response byJwt(AuthMethod method) {
        if (loginToken.get().isEmpty()) throw new UsageException("An auth method of type JWT needs -login-token");
        return api().at("/v1/acl/login").put(new AclBodies.Login(method.name(), loginToken.get()));
    }

    private Response byBrowser(AuthMethod method) {
        String nonce = UUID.randomUUID().toString();
        try (var callback = new OidcCallback(callbackAddress.orElse("localhost:4649"))) {
            String url = api().at("/v1/acl/oidc/auth-url")
                    .put(new AclBodies.OidcLogin(method.name(), nonce, callback.redirectUri(), "", "", ""))
                    .as(AclBodies.AuthUrl.class)
                    .authUrl();
            var expected = callback.expect(url)
                    .completeOnTimeout(
                            Map.of("error", "no browser came back in time"),
                            TIME_TO_SIGN_IN.toSeconds(),
                            TimeUnit.SECONDS);
            if (!Browser.open(url)) terminal.note("Open this page to sign in:\n\n" + url + "\n");
            Map<String, String> answer = expected.join();
            if (answer.containsKey("error"))
                throw new CommandException(("The login failed: " + answer.get("error") + " "
                                + answer.getOrDefault("error_description", ""))
                        .strip());
            return api().at("/v1/acl/oidc/complete-auth")
                    .put(new AclBodies.OidcLogin(
                            method.name(),
                            nonce,
                            callback.redirectUri(),
                            answer.getOrDefault("state", ""),
                            answer.getOrDefault("code", ""),
                            answer.getOrDefault("iss", "")));
        }
    }
}
