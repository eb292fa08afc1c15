package dev.caravan.cli.acl;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class AclDelete extends ApiCommand {
    private final Kind<?> kind;

    AclDelete(Terminal terminal, Kind<?> kind) {
        super(terminal, kind.key(), "Deletes the " + kind.noun() + ". This needs a management token.");
        this.kind = kind;
    }

    @Override
    protected int execute(List<String> arguments) {
        kind.one(api(), arguments.getFirst()).delete();
        terminal.println(kind.deleted().formatted(arguments.getFirst()));
        return 0;
    }
}
