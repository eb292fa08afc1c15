package dev.caravan.cli.volume;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;

/** The table of {@code volume}. */
public final class VolumeCommands {
    private VolumeCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("create", "Create or update a host volume", t -> new VolumePut(t, "create")),
                new Entry("register", "Make an existing folder a host volume", t -> new VolumePut(t, "register")),
                new Entry("status", "List host volumes, or show one", t -> new VolumeStatus(t)),
                new Entry("delete", "Delete a host volume", t -> new VolumeDelete(t)),
                Entry.notYet("claim"),
                Entry.notYet("deregister"),
                Entry.notYet("detach"),
                Entry.notYet("init"),
                Entry.notYet("snapshot"));
    }

    static void requireHostType(String type) {
        if (type.equals("host")) return;
        throw new CommandException(
                "The type must be \"host\", not " + Text.quote(type) + ": Caravan has no CSI volumes yet.");
    }
}
