package dev.caravan.cli.quota;

import dev.caravan.cli.command.DeleteCommand;
import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code quota}. */
public final class QuotaCommands {
    private QuotaCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("apply", "Create or update a quota", t -> new QuotaApply(t)),
                new Entry(
                        "delete",
                        "Delete a quota",
                        t -> new DeleteCommand(t, "quota", "/v1/quota/{}", "Deletes a quota that no namespace names.")),
                new Entry("init", "Write an example quota specification", t -> new QuotaInit(t)),
                new Entry("inspect", "Print a quota and its usage as JSON", t -> new QuotaInspect(t)),
                new Entry("list", "List the quotas", t -> new QuotaList(t)),
                new Entry("status", "Show a quota's limits, and what is used of them", t -> new QuotaStatus(t)));
    }
}
