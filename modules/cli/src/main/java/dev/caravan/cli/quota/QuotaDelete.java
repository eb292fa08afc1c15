package dev.caravan.cli.quota;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.util.List;

final class QuotaDelete extends ApiCommand {
    QuotaDelete(Terminal terminal) {
        super(terminal, "<quota>", "Deletes a quota that no namespace names.");
    }

    @Override
    protected int execute(List<String> arguments) {
        api().at("/v1/quota/{}", arguments.getFirst()).delete();
        terminal.println("Successfully deleted quota " + Text.quote(arguments.getFirst()) + "!");
        return 0;
    }
}
