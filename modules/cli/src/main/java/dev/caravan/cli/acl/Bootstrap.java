package dev.caravan.cli.acl;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.view.AclBodies;
import java.util.List;

final class Bootstrap extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    Bootstrap(Terminal terminal) {
        super(terminal, "[<path>]", """
                Makes the cluster's first management token, which works once. To choose its secret yourself, name a file
                that holds a UUID, or "-" for standard input.""");
    }

    @Override
    protected int execute(List<String> arguments) {

        String secret = arguments.isEmpty()
                ? ""
                : SpecFiles.read(terminal, arguments.getFirst()).validText().strip();
        if (!arguments.isEmpty() && secret.isEmpty()) throw new CommandException("The file for the secret is empty.");
        Response token = api().at("/v1/acl/bootstrap").put(new AclBodies.Bootstrap(secret));
        try {
            return Kind.TOKEN.print(token, format, terminal);
        } catch (CommandException e) {
            // A mistake in a template must not cost the only sight of the secret.
            terminal.println(AclText.token(token.as(AclToken.class)));
            throw e;
        }
    }
}
