package dev.caravan.state;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.eval.SchedulerConfiguration;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What holds for the whole cluster.
 *
 * @param trackedVersions how many untagged versions of a job are kept
 * @param rootKeys oldest first
 * @param featureLevel see {@link Feature}
 * @param autopilot null until the first leader brings its own
 * @param restoreIndex when a snapshot last replaced the state, and so the least index of any read
 */
@RecordBuilder
public record Settings(
        SchedulerConfiguration scheduler,
        int trackedVersions,
        List<RootKey> rootKeys,
        int featureLevel,
        @Nullable AutopilotConfiguration autopilot,
        long restoreIndex)
        implements SettingsBuilder.With {
    static final Settings INITIAL = new Settings(SchedulerConfiguration.DEFAULT, 6, List.of(), 0, null, 0);

    /**
     * Encrypts variables and signs identities, from when it is added or its publish time comes until it retires.
     *
     * @param material for AES
     * @param signingKey a private JSON Web Key; empty until one is first needed
     * @param rekeying its variables are being moved to the active key
     */
    @RecordBuilder
    public record RootKey(
            Id id,
            Bytes material,
            Instant createTime,
            Bytes signingKey,
            boolean prepublished,
            @Nullable Instant publishTime,
            @Nullable Instant retireTime,
            boolean rekeying,
            long createIndex,
            long modifyIndex)
            implements SettingsRootKeyBuilder.With {
        public RootKey(Id id, Bytes material, Instant createTime) {
            this(id, material, createTime, Bytes.EMPTY, false, null, null, false, 0, 0);
        }

        public boolean isActive() {
            return !prepublished && retireTime == null;
        }
    }

    public Optional<RootKey> rootKey(Id id) {
        return rootKeys.stream().filter(key -> key.id().equals(id)).findFirst();
    }

    public RootKey activeKey() {
        return rootKeys.stream()
                .filter(RootKey::isActive)
                .findFirst()
                .orElseThrow(() -> Refusal.unavailable("the keyring has not been initialized yet"));
    }
}
