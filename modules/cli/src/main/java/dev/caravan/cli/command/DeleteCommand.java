package dev.caravan.cli.command;

import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.util.List;

/** Deletes the one thing that its argument names. */
public final class DeleteCommand extends ApiCommand {
    private final String noun;
    private final String route;

    /**
     * @param noun its last word names the argument
     * @param route with {@code {}} for the name
     */
    public DeleteCommand(Terminal terminal, String noun, String route, String description) {
        super(terminal, "<" + noun.substring(noun.lastIndexOf(' ') + 1) + ">", description);
        this.noun = noun;
        this.route = route;
    }

    @Override
    protected int execute(List<String> arguments) {
        api().at(route, arguments.getFirst()).delete();
        terminal.println("Successfully deleted " + noun + " " + Text.quote(arguments.getFirst()) + "!");
        return 0;
    }
}
