package dev.caravan.state;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableLock;
import dev.caravan.model.variable.VariableMetadata;
import org.jspecify.annotations.Nullable;

/** @param items null for a variable that is only a lock */
public record StoredVariable(
        VariableMetadata metadata, @Nullable Ciphertext items) {
    /** Encrypted before it is proposed, so that neither the log nor a snapshot has the values in the clear. */
    public record Ciphertext(Id keyId, Bytes nonce, Bytes data) {}

    public VariableKey key() {
        return metadata.key();
    }

    public boolean isLockedBy(String lockId) {
        VariableLock lock = metadata.lock();
        return lock != null && lock.id().equals(lockId);
    }
}
