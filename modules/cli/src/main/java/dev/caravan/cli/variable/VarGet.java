package dev.caravan.cli.variable;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.variable.Variable;
import java.util.List;

final class VarGet extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final Option<String> item = options.text("item", "key", "Print only this item's value, as it is.");
    private final VariableFormat format =
            new VariableFormat(options, terminal, List.of("table", "json", "hcl", "none", VariableFormat.TEMPLATE));

    VarGet(Terminal terminal) {
        super(terminal, "<path>", "Prints a variable with its items.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String path = arguments.getFirst();
        Response reply = VariableSpec.route(api(), path)
                .find()
                .orElseThrow(() -> new CommandException("Variable not found: " + path));
        ui.openVariable(path, api().namespace());
        if (!item.isGiven()) {
            format.print(reply);
            return 0;
        }
        String value = reply.as(Variable.class).items().get(item.get());
        if (value == null) throw new CommandException("Variable does not contain " + Text.quote(item.get()) + " item");
        terminal.print(terminal.attended().out() ? value + "\n" : value);
        return 0;
    }
}
