package dev.caravan.cli.migrate;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code migrate}. */
public final class MigrateCommands {
    /** The exit status when something stays behind. */
    static final int INCOMPLETE = 2;

    private MigrateCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry(
                        "check",
                        "Report which of a Nomad cluster's jobs will run as they are",
                        t -> new MigrateCheck(t)),
                new Entry("copy", "Copy a Nomad cluster's jobs, variables and settings", t -> new MigrateCopy(t)));
    }
}
