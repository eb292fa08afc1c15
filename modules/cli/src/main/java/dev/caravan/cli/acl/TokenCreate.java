package dev.caravan.cli.acl;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.acl.AclToken;
import java.time.Duration;
import java.util.List;

final class TokenCreate extends ApiCommand {
    private final TokenOptions rights = new TokenOptions(options);
    private final Option<Boolean> global = options.flag("global", "Make it work in every region.");
    private final Option<Duration> ttl =
            options.duration("ttl", Duration.ZERO, "How long it lasts; for ever by default.");
    private final DataFormat format = new DataFormat(options, terminal);

    TokenCreate(Terminal terminal) {
        super(terminal, "", "Creates a token, and shows its secret. This needs a management token.");
    }

    @Override
    protected int execute(List<String> arguments) {
        AclToken token = rights.over(AclToken.named("", AclToken.CLIENT))
                .withGlobal(global.get())
                .withExpirationTtl(ttl.get());
        return Kind.TOKEN.print(Kind.TOKEN.fresh(api()).put(token), format, terminal);
    }
}
