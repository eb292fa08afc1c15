package dev.caravan.cli.eval;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code eval}. */
public final class EvalCommands {
    private EvalCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("delete", "Delete evaluations while the scheduler is paused", t -> new EvalDelete(t)),
                new Entry("list", "List evaluations", t -> new EvalList(t)),
                new Entry(
                        "status", "Show an evaluation, and why it could not place something", t -> new EvalStatus(t)));
    }
}
