package dev.caravan.state.command;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.state.Refusal;
import dev.caravan.state.Settings;
import dev.caravan.state.StoredVariable;
import dev.caravan.state.Transaction;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The commands about the keyring. Exactly one key is active once the first has come. */
public sealed interface KeyCommand extends Command {
    /**
     * A key that is not prepublished takes over at once.
     *
     * @param rekeyOthers has what the earlier keys encrypt moved to this one
     */
    record AddRootKey(Settings.RootKey key, boolean rekeyOthers) implements KeyCommand {
        @Override
        public void apply(Transaction transaction) {
            if (rekeyOthers) edit(transaction, old -> old.withRekeying(!old.prepublished()));
            if (!key.prepublished()) retireActive(transaction);
            Settings.RootKey added = key.withCreateIndex(transaction.index()).withModifyIndex(transaction.index());
            save(transaction, Stream.concat(transaction.settings().rootKeys().stream(), Stream.of(added)));
        }
    }

    record ActivateRootKey(Id id) implements KeyCommand {
        @Override
        public void apply(Transaction transaction) {
            if (!require(transaction, id).prepublished()) return;
            retireActive(transaction);
            edit(transaction, key -> key.id().equals(id) ? key.withPrepublished(false) : key);
        }
    }

    /** Of several that race, the first wins. */
    record AttachSigningKey(Id id, Bytes signingKey) implements KeyCommand {
        @Override
        public void apply(Transaction transaction) {
            edit(
                    transaction,
                    key -> key.id().equals(id) && key.signingKey().isEmpty() ? key.withSigningKey(signingKey) : key);
        }
    }

    record RemoveRootKey(Id id) implements KeyCommand {
        @Override
        public void apply(Transaction transaction) {
            if (require(transaction, id).isActive())
                throw Refusal.invalid("active root key cannot be deleted: rotate first");
            save(
                    transaction,
                    transaction.settings().rootKeys().stream()
                            .filter(key -> !key.id().equals(id)));
            // So that the index of the list rises.
            edit(transaction, key -> key.isActive() ? key.withModifyIndex(transaction.index()) : key);
        }
    }

    /**
     * The same values under another key. Their indexes stay, so no check-and-set fails and no template renders anew.
     *
     * @param last nothing is left to move after these
     */
    record Rekey(List<StoredVariable> variables, boolean last) implements KeyCommand {
        @Override
        public void apply(Transaction transaction) {
            for (StoredVariable moved : variables) {
                StoredVariable old = transaction.variables().get(moved.key());
                if (old != null && old.metadata().equals(moved.metadata()))
                    transaction.variables().put(moved);
            }
            if (last) edit(transaction, key -> key.withRekeying(false));
        }
    }

    private static Settings.RootKey require(Transaction transaction, Id id) {
        return transaction.settings().rootKey(id).orElseThrow(() -> Refusal.notFound("root key"));
    }

    private static void retireActive(Transaction transaction) {
        edit(transaction, key -> key.isActive() ? key.withRetireTime(transaction.now()) : key);
    }

    private static void edit(Transaction transaction, UnaryOperator<Settings.RootKey> change) {
        save(transaction, transaction.settings().rootKeys().stream().map(old -> {
            Settings.RootKey changed = change.apply(old);
            return changed.equals(old) ? old : changed.withModifyIndex(transaction.index());
        }));
    }

    private static void save(Transaction transaction, Stream<Settings.RootKey> keys) {
        transaction.save(transaction.settings().withRootKeys(keys.toList()));
    }
}
