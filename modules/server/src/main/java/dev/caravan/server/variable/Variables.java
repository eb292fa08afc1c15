package dev.caravan.server.variable;

import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableLock;
import dev.caravan.model.variable.VariableMetadata;
import dev.caravan.server.Server;
import dev.caravan.state.Quotas;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.StoredVariable;
import dev.caravan.state.command.VariableCommand;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The requests about variables and their locks. Each may throw a {@link Refusal}. */
public final class Variables {
    /**
     * @param conflict a check-and-set or a lock stood in the way, and nothing changed
     * @param variable as it is now, or null if there is none
     */
    public record Written(boolean conflict, @Nullable Variable variable, long index) {}

    private final Server server;
    private final Keyring keyring;

    public Variables(Server server, Keyring keyring) {
        this.server = server;
        this.keyring = keyring;
    }

    public Optional<Variable> read(State state, VariableKey key) {
        return state.variables().find(key).map(stored -> keyring.open(state, stored));
    }

    /** @param lockId the lock that the writer holds, or nothing */
    public Written put(VariableKey key, Map<String, String> items, @Nullable Long cas, String lockId) {
        VariableRules.check(key, items);
        if (items.isEmpty()) throw Refusal.invalid("variable missing required Items object");
        return write(state -> new VariableCommand.PutVariable(key, sealed(state, key, items), cas, lockId));
    }

    public Written delete(VariableKey key, @Nullable Long cas) {
        return write(_ -> new VariableCommand.DeleteVariable(key, cas));
    }

    /** An empty time to live or delay stands for 15 seconds, and no items for those that the variable has. */
    public Written acquireLock(VariableKey key, Map<String, String> items, String ttl, String delay) {
        VariableRules.check(key, items);
        VariableLock lock = VariableRules.lock(keyring.newSecretId(), ttl, delay);
        return write(state ->
                new VariableCommand.AcquireLock(key, items.isEmpty() ? null : sealed(state, key, items), lock));
    }

    public Written releaseLock(VariableKey key, String lockId) {
        return write(_ -> new VariableCommand.ReleaseLock(key, lockId));
    }

    public VariableMetadata renewLock(VariableKey key, String lockId) {
        return server.asLeader(leader -> {
            StoredVariable stored =
                    leader.state().variables().find(key).orElseThrow(() -> Refusal.notFound("variable"));
            leader.locks().renew(key, lockId, leader.now());
            return stored.metadata();
        });
    }

    private StoredVariable.Ciphertext sealed(State state, VariableKey key, Map<String, String> items) {
        StoredVariable.Ciphertext sealed = keyring.seal(state, key, items);
        Quotas.requireRoom(state, server.settings().region(), key, sealed);
        return sealed;
    }

    private Written write(Function<State, VariableCommand> commandFor) {
        return server.asLeader(leader -> {
            VariableCommand command = commandFor.apply(leader.state());
            boolean conflict = false;
            try {
                leader.propose(command);
            } catch (Refusal refusal) {
                if (refusal.kind() != Refusal.Kind.CONFLICT) throw refusal;
                conflict = true;
            }
            return new Written(
                    conflict,
                    read(leader.state(), command.key()).orElse(null),
                    leader.state().index());
        });
    }
}
