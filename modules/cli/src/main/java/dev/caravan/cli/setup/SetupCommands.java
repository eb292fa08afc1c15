package dev.caravan.cli.setup;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code setup}. */
public final class SetupCommands {
    private SetupCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("consul", "Make Consul trust workload identities", t -> new SetupConsul(t)),
                new Entry("vault", "Make Vault trust workload identities", t -> new SetupVault(t)));
    }
}
