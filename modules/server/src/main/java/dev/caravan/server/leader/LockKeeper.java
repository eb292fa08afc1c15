package dev.caravan.server.leader;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Durations;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableLock;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.StoredVariable;
import dev.caravan.state.command.VariableCommand;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * Frees a variable's lock once its time to live and its delay have passed without a renewal. Renewals stay out of the
 * log, so a new leader starts every lock's time afresh.
 */
public final class LockKeeper implements Duty {
    private record Lease(VariableLock lock, Instant renewed) {
        Instant expiry() {
            return renewed.plus(Durations.parse(lock.ttl()));
        }
    }

    private final Map<VariableKey, Lease> leases = new TreeMap<>();
    private Instant nextCheck = Instant.MIN;

    LockKeeper(State state, Instant now) {
        state.variables().all().forEach(variable -> track(variable, now));
    }

    private void track(StoredVariable variable, Instant now) {
        VariableLock lock = variable.metadata().lock();
        Lease known = leases.get(variable.key());
        if (lock == null) {
            leases.remove(variable.key());
        } else if (known == null || !known.lock().equals(lock)) {
            leases.put(variable.key(), new Lease(lock, now));
            nextCheck = Instant.MIN;
        }
    }

    /** @throws Refusal unless the lock is this one, and has not expired */
    public void renew(VariableKey key, String lockId, Instant now) {
        Lease lease = leases.get(key);
        if (lease == null || !lease.lock().id().equals(lockId)) {
            throw Refusal.conflict("the variable is not locked with this ID");
        }
        if (lease.expiry().isBefore(now)) throw Refusal.conflict("the lock has expired");
        leases.put(key, new Lease(lease.lock(), now));
    }

    @Override
    public void follow(State state, Changes changes) {
        for (Change<StoredVariable> change : changes.variables()) {
            StoredVariable after = change.after();
            if (after != null) track(after, requireNonNull(after.metadata().modifyTime()));
        }
    }

    @Override
    public Instant run(Leader leader, Instant now) {
        if (now.isBefore(nextCheck)) return nextCheck;
        nextCheck = Instant.MAX;
        new TreeMap<>(leases).forEach((key, lease) -> {
            Instant free = lease.expiry().plus(Durations.parse(lease.lock().lockDelay()));
            if (free.isAfter(now)) {
                nextCheck = Duty.earlier(nextCheck, free);
            } else {
                leader.propose(new VariableCommand.ReleaseLock(key, lease.lock().id()));
            }
        });
        return nextCheck;
    }
}
