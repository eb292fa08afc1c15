package dev.caravan.server.keyring;

import dev.caravan.model.Id;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.server.Server;
import dev.caravan.server.variable.Keyring;
import dev.caravan.state.Refusal;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import dev.caravan.state.command.KeyCommand;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests about root keys. Each may throw a {@link Refusal}. */
public record RootKeys(Server server, Keyring keyring) {
    /**
     * Adds a key, and returns it as it is stored.
     *
     * @param publishTime when it takes over; null for now
     * @param full has every variable encrypted anew, in the background
     */
    public Settings.RootKey rotate(@Nullable Instant publishTime, boolean full) {
        if (full && publishTime != null)
            throw Refusal.invalid("a key cannot be prepublished and fully rotated at the same time");
        return server.asLeader(leader -> {
            Settings.RootKey key = keyring.newKey(leader.now(), publishTime);
            leader.propose(new KeyCommand.AddRootKey(key, full));
            return leader.state().settings().rootKey(key.id()).orElseThrow();
        });
    }

    /** Returns the index. */
    public long remove(Id id, boolean force) {
        return server.asLeader(leader -> {
            Settings.RootKey key =
                    leader.state().settings().rootKey(id).orElseThrow(() -> Refusal.notFound("root key"));
            if (!force && isInUse(key, leader.state(), leader.now())) {
                throw Refusal.invalid(
                        "root key in use, cannot delete: a variable or a running task's identity needs it");
            }
            leader.propose(new KeyCommand.RemoveRootKey(id));
            return leader.state().index();
        });
    }

    /** Whether a retired key encrypts a variable, or may have signed an identity that is still good. */
    public static boolean isInUse(Settings.RootKey key, State state, Instant now) {
        Instant retired = key.retireTime();
        if (retired == null) return false;
        if (state.variables()
                .all()
                .anyMatch(variable ->
                        variable.items() != null && variable.items().keyId().equals(key.id()))) return true;
        // What was signed is not recorded, so this goes by who could have asked.
        return !key.signingKey().isEmpty()
                && state.allocations()
                        .all()
                        .filter(allocation -> !allocation.clientStatus().hasEnded()
                                && !allocation.origin().createTime().isAfter(retired))
                        .flatMap(allocation -> signedFor(allocation.group()))
                        .anyMatch(identity -> identity.ttl().isZero()
                                || retired.plus(identity.ttl()).isAfter(now));
    }

    private static Stream<Identity> signedFor(TaskGroup group) {
        return Stream.concat(
                group.tasks().stream()
                        .flatMap(Task::allIdentities)
                        .filter(identity -> identity.isExposed() || !identity.isDefault()),
                group.allServices().stream().flatMap(service -> Stream.ofNullable(service.identity())));
    }
}
