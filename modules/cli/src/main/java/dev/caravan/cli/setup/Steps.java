package dev.caravan.cli.setup;

import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import java.util.Map;
import java.util.function.Consumer;

/** Makes and deletes things in another program, telling the user of each and asking first. */
final class Steps {
    private final Terminal terminal;
    private final boolean unasked;

    Steps(Terminal terminal, boolean unasked) {
        if (!unasked && !terminal.attended().in())
            throw new CommandException("There is no terminal to ask questions on. Give -y to go on without them");
        this.terminal = terminal;
        this.unasked = unasked;
    }

    void make(String what, boolean exists, String content, Runnable make) {
        if (exists) {
            terminal.println("The " + what + " already exists.");
            return;
        }
        terminal.section("The " + what, content.strip());
        if (!unasked && !terminal.confirm("Create it?"))
            throw new CommandException("Stopped. Run this again to go on, or with -destroy to remove what was made");
        make.run();
        terminal.println("Created " + what + ".");
    }

    /**
     * Returns the exit status.
     *
     * @param found what each thing is called, by its path
     */
    int deleteAll(Map<String, String> found, Consumer<String> delete) {
        if (found.isEmpty()) {
            terminal.println("Nothing to delete.");
            return 0;
        }
        String question = "Delete the " + String.join(", the ", found.values()) + "? Tasks lose their tokens.";
        if (!unasked && !terminal.confirm(question)) return 1;
        found.forEach((path, what) -> {
            delete.accept(path);
            terminal.println("Deleted " + what + ".");
        });
        return 0;
    }
}
