package dev.caravan.cli.acl;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class AclInfo<T> extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);
    private final Kind<T> kind;

    AclInfo(Terminal terminal, Kind<T> kind) {
        super(terminal, kind.key(), "Shows the " + kind.noun() + ".");
        this.kind = kind;
    }

    @Override
    protected int execute(List<String> arguments) {
        return kind.print(kind.one(api(), arguments.getFirst()).get(), format, terminal);
    }
}
