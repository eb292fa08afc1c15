package dev.caravan.cli.acl;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.Terminal;
import dev.caravan.hcl.source.Source;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.AuthMethodConfig;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

final class AuthMethodPut extends ApiCommand {
    private final @Nullable Option<String> name;
    private final Option<String> type =
            options.text("type", "OIDC|JWT", "OIDC for people with a browser, or JWT for machines that have one.");
    private final Option<Duration> maxTokenTtl =
            options.duration("max-token-ttl", Duration.ZERO, "How long its tokens last.");
    private final Option<String> locality = options.choice(
            "token-locality", List.of("local", "global"), "Whether its tokens work in one region or in all.");
    private final Option<String> nameFormat = options.text(
            "token-name-format",
            "format",
            "What its tokens are called; ${auth_method_type}-${auth_method_name} by default.");
    private final Option<Boolean> isDefault = options.flag("default", "Have 'login' use it unless told otherwise.");
    private final Option<String> config = options.text(
            "config", "json", "The provider's settings: JSON, @ and a file's name, or - for standard input.");
    private final DataFormat format = new DataFormat(options, terminal);

    AuthMethodPut(Terminal terminal, boolean isNew) {
        super(
                terminal,
                isNew ? "" : "<name>",
                isNew
                        ? "Adds an identity provider that users can log in by. Binding rules decide what they may then do."
                        : "Changes an auth method. What is not given stays.");
        name = isNew ? options.text("name", "name", "The method's name, of letters, digits and dashes.") : null;
    }

    @Override
    protected int execute(List<String> arguments) {
        String id = name == null ? arguments.getFirst() : name.get();
        boolean wasDefault = name == null
                && Kind.AUTH_METHOD.one(api(), id).get(AuthMethod.class).isDefault();
        var method = new AuthMethod(
                id,
                type.get().toUpperCase(Locale.ROOT),
                locality.orElse(""),
                nameFormat.get(),
                maxTokenTtl.get(),
                isDefault.orElse(wasDefault),
                readConfig(),
                null,
                null,
                0,
                0);
        Call target = name == null ? Kind.AUTH_METHOD.one(api(), id) : Kind.AUTH_METHOD.fresh(api());
        return Kind.AUTH_METHOD.print(target.put(method), format, terminal);
    }

    private @Nullable AuthMethodConfig readConfig() {
        String given = config.get();
        if (given.isEmpty()) return null;
        boolean isFile = given.startsWith("@") || given.equals("-");
        return SpecFiles.parseJson(
                AuthMethodConfig.class,
                isFile ? SpecFiles.read(terminal, given.replaceFirst("^@", "")) : Source.of("-config", given));
    }
}
