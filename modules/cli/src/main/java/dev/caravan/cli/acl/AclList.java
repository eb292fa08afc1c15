package dev.caravan.cli.acl;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class AclList<T> extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);
    private final Kind<T> kind;

    AclList(Terminal terminal, Kind<T> kind) {
        super(terminal, "", "Lists the " + kind.plural() + " that the token may see.");
        this.kind = kind;
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printList(kind.all(api()).get(), kind.type(), kind.table());
    }
}
