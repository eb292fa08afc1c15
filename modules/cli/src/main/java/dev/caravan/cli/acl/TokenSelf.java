package dev.caravan.cli.acl;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class TokenSelf extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    TokenSelf(Terminal terminal) {
        super(terminal, "", "Shows the token in use.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (token().isEmpty())
            throw new CommandException("No token is set: give -token, or set CARAVAN_TOKEN or NOMAD_TOKEN.");
        Response found = Kind.TOKEN
                .one(api(), "self")
                .find()
                .orElseThrow(() -> new CommandException(
                        "This is an identity, not an ACL token. To see what it may do, run 'acl policy self'."));
        return Kind.TOKEN.print(found, format, terminal);
    }
}
