package dev.caravan.cli.command;

import dev.caravan.cli.output.Terminal;
import java.util.function.Function;

/**
 * A row in a table of commands.
 *
 * @param program written as a lambda, since a constructor reference would load the class whether it runs or not
 */
public record Entry(String name, String summary, Function<Terminal, Program> program) {
    /** A command of Nomad's that Caravan does not have yet. */
    public static Entry notYet(String name) {
        return new Entry(name, "", terminal -> (fullName, _) -> {
            terminal.error("\"" + fullName + "\" is not available yet.");
            return 1;
        });
    }

    boolean isListed() {
        return !summary.isEmpty();
    }
}
