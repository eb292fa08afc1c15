package dev.caravan.cli.keyring;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code operator root}. */
public final class KeyringCommands {
    private KeyringCommands() {}

    public static Program root(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("keyring", "Manage the keys that encrypt variables and sign identities", t -> keyring(t)));
    }

    private static Program keyring(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("list", "List the keys", t -> new KeyringList(t)),
                new Entry("remove", "Remove a key that is not the active one", t -> new KeyringRemove(t)),
                new Entry("rotate", "Add a key that takes over", t -> new KeyringRotate(t)));
    }
}
