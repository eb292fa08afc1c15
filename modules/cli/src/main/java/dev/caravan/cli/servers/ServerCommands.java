package dev.caravan.cli.servers;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The tables of the commands that look after servers. */
public final class ServerCommands {
    private ServerCommands() {}

    public static Program server(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("force-leave", "Declare that a failed server has left", t -> new ServerForceLeave(t)),
                new Entry("join", "Introduce a server to others", t -> new ServerJoin(t)),
                new Entry("members", "List the servers", t -> new ServerMembers(t)));
    }

    public static Program autopilot(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("get-config", "Show the settings", t -> new AutopilotGetConfig(t)),
                new Entry("health", "Show how each server is", t -> new AutopilotHealthReport(t)),
                new Entry("set-config", "Change the settings", t -> new AutopilotSetConfig(t)));
    }

    public static Program raft(Terminal terminal) {
        return new Group(
                terminal,
                Entry.notYet("info"),
                new Entry("list-peers", "List the servers that hold the log", t -> new RaftListPeers(t)),
                Entry.notYet("logs"),
                new Entry("remove-peer", "Take a dead server out of the quorum", t -> RaftPeerChange.remove(t)),
                Entry.notYet("state"),
                new Entry("transfer-leadership", "Make another server the leader", t -> RaftPeerChange.transfer(t)));
    }

    public static Program gossip(Terminal terminal) {
        return new Group(terminal, new Entry("keyring", "Manage the keys that encrypt gossip", t -> keyring(t)));
    }

    private static Program keyring(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("generate", "Print a new key", t -> new GossipKeyGenerate(t)),
                new Entry(
                        "install",
                        "Give every server a further key",
                        t -> new GossipKeyChange(
                                t,
                                "install",
                                "Gives every server a key, which each then accepts beside its others.",
                                "installed")),
                new Entry("list", "List the keys", t -> new GossipKeyList(t)),
                new Entry(
                        "remove",
                        "Take a key from every server",
                        t -> new GossipKeyChange(
                                t, "remove", "Takes a key that is not in use from every server.", "removed")),
                new Entry(
                        "use",
                        "Encrypt with an installed key",
                        t -> new GossipKeyChange(
                                t,
                                "use",
                                "Makes every server encrypt with a key that all have installed.",
                                "now in use")));
    }

    public static Program snapshot(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("agent", "Save snapshots at an interval", t -> new SnapshotAgent(t)),
                new Entry("inspect", "Check a snapshot, and say what is in it", t -> new SnapshotInspect(t)),
                new Entry("redact", "Remove the keys from a snapshot", t -> new SnapshotRedact(t)),
                new Entry("restore", "Replace the region's state with a snapshot", t -> new SnapshotRestore(t)),
                new Entry("save", "Save the region's state to a file", t -> new SnapshotSave(t)),
                new Entry("state", "Print a snapshot's state as JSON", t -> new SnapshotState(t)));
    }
}
