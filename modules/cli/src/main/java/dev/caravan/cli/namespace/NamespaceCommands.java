package dev.caravan.cli.namespace;

import dev.caravan.cli.command.DeleteCommand;
import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code namespace}. */
public final class NamespaceCommands {
    private NamespaceCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("apply", "Create or update a namespace", t -> new NamespaceApply(t)),
                new Entry(
                        "delete",
                        "Delete a namespace",
                        t -> new DeleteCommand(
                                t, "namespace", "/v1/namespace/{}", "Deletes a namespace that is no longer in use.")),
                new Entry("inspect", "Print a namespace as JSON", t -> new NamespaceInspect(t)),
                new Entry("list", "List the namespaces", t -> new NamespaceList(t)),
                new Entry("status", "Show a namespace and its limits", t -> new NamespaceStatus(t)));
    }
}
