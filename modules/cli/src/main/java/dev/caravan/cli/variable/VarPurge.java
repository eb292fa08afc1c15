package dev.caravan.cli.variable;

import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.util.List;

final class VarPurge extends ApiCommand {
    private final Option<Long> checkIndex =
            options.number("check-index", "index", "Delete only if the variable's modify index is still this one.");

    VarPurge(Terminal terminal) {
        super(terminal, "<path>", "Deletes a variable for good.");
    }

    @Override
    protected int execute(List<String> arguments) {
        try {
            VariableSpec.route(api(), arguments.getFirst())
                    .with("cas", checkIndex.orNull())
                    .delete();
        } catch (ApiException e) {
            throw VariableSpec.explain(e, checkIndex.get());
        }
        terminal.println("Successfully purged variable " + Text.quote(arguments.getFirst()) + "!");
        return 0;
    }
}
