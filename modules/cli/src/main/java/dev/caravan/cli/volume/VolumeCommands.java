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
                new Entry("claim", "List and delete the claims on sticky volumes", t -> claim(t)),
                Entry.notYet("deregister"),
                Entry.notYet("detach"),
                new Entry("init", "Write an example of a host volume", t -> new VolumeInit(t)),
                Entry.notYet("snapshot"));
    }

    private static Program claim(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("delete", "Free a group from its volume", t -> new ClaimDelete(t)),
                new Entry("list", "List the claims", t -> new ClaimList(t)));
    }

    static void requireHostType(String type) {
        if (type.equals("host")) return;
        throw new CommandException(
                "The type must be \"host\", not " + Text.quote(type) + ": Caravan has no CSI volumes yet.");
    }
}
