package dev.caravan.state.command;

import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableLock;
import dev.caravan.model.variable.VariableMetadata;
import dev.caravan.state.Refusal;
import dev.caravan.state.StoredVariable;
import dev.caravan.state.Transaction;
import org.jspecify.annotations.Nullable;

/** The commands about one variable. Each conflict is decided here, so exactly one of several racing writers wins. */
public sealed interface VariableCommand extends Command {
    VariableKey key();

    /**
     * @param cas the modify index that must be current, or zero if the variable must be new
     * @param lockId the lock that the writer holds, if it holds one
     */
    record PutVariable(
            VariableKey key,
            StoredVariable.Ciphertext items,
            @Nullable Long cas,
            String lockId) implements VariableCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredVariable old = unlocked(transaction, key, lockId);
            compare(cas, old);
            save(transaction, key, items, old == null ? null : old.metadata().lock());
        }
    }

    record DeleteVariable(VariableKey key, @Nullable Long cas) implements VariableCommand {
        @Override
        public void apply(Transaction transaction) {
            compare(cas, unlocked(transaction, key, ""));
            transaction.variables().remove(key);
        }
    }

    /** @param items null keeps those that the variable has */
    record AcquireLock(VariableKey key, StoredVariable.@Nullable Ciphertext items, VariableLock lock)
            implements VariableCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredVariable old = unlocked(transaction, key, "");
            save(transaction, key, items == null && old != null ? old.items() : items, lock);
        }
    }

    record ReleaseLock(VariableKey key, String lockId) implements VariableCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredVariable old = transaction.variables().require(key, "variable");
            if (!old.isLockedBy(lockId)) throw Refusal.conflict("the variable is not locked with this ID");
            save(transaction, key, old.items(), null);
        }
    }

    private static @Nullable StoredVariable unlocked(Transaction transaction, VariableKey key, String lockId) {
        StoredVariable variable = transaction.variables().get(key);
        if (variable != null && variable.metadata().lock() != null && !variable.isLockedBy(lockId)) {
            throw Refusal.conflict("the variable is locked");
        }
        return variable;
    }

    private static void compare(@Nullable Long cas, @Nullable StoredVariable current) {
        long found = current == null ? 0 : current.metadata().modifyIndex();
        if (cas != null && cas != found) throw Refusal.conflict("the variable's modify index is " + found);
    }

    private static void save(
            Transaction transaction,
            VariableKey key,
            StoredVariable.@Nullable Ciphertext items,
            @Nullable VariableLock lock) {
        transaction.namespaces().require(key.namespace(), "namespace \"" + key.namespace() + "\"");
        StoredVariable old = transaction.variables().get(key);
        var metadata = new VariableMetadata(
                key.namespace(),
                key.path(),
                lock,
                old == null ? transaction.index() : old.metadata().createIndex(),
                old == null ? transaction.now() : old.metadata().createTime(),
                transaction.index(),
                transaction.now());
        transaction.variables().put(new StoredVariable(metadata, items));
    }
}
