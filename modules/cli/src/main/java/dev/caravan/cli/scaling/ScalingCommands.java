package dev.caravan.cli.scaling;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code scaling}. */
public final class ScalingCommands {
    private ScalingCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(terminal, new Entry("policy", "Inspect the jobs' scaling blocks", t -> policy(t)));
    }

    private static Program policy(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("info", "Show a scaling policy", t -> new PolicyInfo(t)),
                new Entry("list", "List the scaling policies", t -> new PolicyList(t)));
    }
}
