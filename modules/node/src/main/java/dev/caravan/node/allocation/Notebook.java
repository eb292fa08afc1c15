package dev.caravan.node.allocation;

import dev.caravan.model.service.CheckStatus;
import dev.caravan.node.vault.HeldToken;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an allocation's parts remember across a restart of the agent. Notes reach its journal together, once the action that
 * made them is over. For the allocation's mailbox only.
 */
final class Notebook {
    private final Journal journal;
    private final List<Journal.Entry> unstored = new ArrayList<>();

    Notebook(Journal journal) {
        this.journal = journal;
    }

    void note(Journal.Entry entry) {
        unstored.add(entry);
    }

    void store() {
        if (!unstored.isEmpty()) journal.write(unstored);
        unstored.clear();
    }

    Map<String, String> digests(String task) {
        return journal.latest(Journal.Entry.Rendered.class)
                .filter(rendered -> rendered.task().equals(task))
                .map(Journal.Entry.Rendered::digests)
                .findFirst()
                .orElse(Map.of());
    }

    boolean hasArtifacts(String task) {
        return journal.latest(Journal.Entry.Fetched.class)
                .anyMatch(fetched -> fetched.task().equals(task));
    }

    Optional<HeldToken> vaultToken(String task) {
        return journal.latest(Journal.Entry.LoggedInToVault.class)
                .filter(login -> login.task().equals(task))
                .map(Journal.Entry.LoggedInToVault::token)
                .findFirst();
    }

    Map<String, String> consulTokens() {
        return journal.latest(Journal.Entry.LoggedInToConsul.class)
                .map(Journal.Entry.LoggedInToConsul::tokens)
                .findFirst()
                .orElse(Map.of());
    }

    Map<String, CheckStatus> checkStatuses() {
        return journal.latest(Journal.Entry.Checked.class)
                .map(Journal.Entry.Checked::statuses)
                .findFirst()
                .orElse(Map.of());
    }
}
