package dev.caravan.cli.variable;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.InitCommand;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code var}. */
public final class VariableCommands {
    private VariableCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("get", "Print a variable", t -> new VarGet(t)),
                new Entry(
                        "init",
                        "Write an example variable file",
                        t -> new InitCommand(t, "variable", VariableCommands.class, "spec.nv")),
                new Entry("list", "List variables", t -> new VarList(t)),
                new Entry("lock", "Run a command while holding a lock", t -> new VarLock(t)),
                new Entry("purge", "Delete a variable", t -> new VarPurge(t)),
                new Entry("put", "Create or replace a variable", t -> new VarPut(t)));
    }
}
