package dev.caravan.cli.acl;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.acl.AclToken;
import java.util.List;

final class TokenUpdate extends ApiCommand {
    private final TokenOptions rights = new TokenOptions(options);
    private final DataFormat format = new DataFormat(options, terminal);

    TokenUpdate(Terminal terminal) {
        super(
                terminal,
                "<accessor>",
                "Changes a token, whose secret stays. Policies or roles that are given replace those that it had.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Call token = Kind.TOKEN.one(api(), arguments.getFirst());
        return Kind.TOKEN.print(token.put(rights.over(token.get(AclToken.class))), format, terminal);
    }
}
