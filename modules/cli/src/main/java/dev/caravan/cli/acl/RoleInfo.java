package dev.caravan.cli.acl;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class RoleInfo extends ApiCommand {
    private final Option<Boolean> byName = options.flag("by-name", "The argument is the role's name.");
    private final DataFormat format = new DataFormat(options, terminal);

    RoleInfo(Terminal terminal) {
        super(terminal, "<id>", "Shows the role.");
    }

    @Override
    protected int execute(List<String> arguments) {
        return Kind.ROLE.print(
                api().at(byName.get() ? "/v1/acl/role/name/{}" : "/v1/acl/role/{}", arguments.getFirst())
                        .get(),
                format,
                terminal);
    }
}
