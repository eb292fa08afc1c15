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
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;

/**
 * Frees a variable's lock once its time to live and its delay have passed without a renewal. Renewals stay out of the
 * log, so a new leader starts every lock's time afresh.
 */
public final class LockKeeper implements Duty {
    /** @param renewed by the stopwatch, so that a jump of the clock takes no lock from its holder */
    private record Lease(VariableLock lock, Duration renewed) {
        Duration expiry() {
            return renewed.plus(Durations.parse(lock.ttl()));
        }
    }

    private static final Duration NEVER = ChronoUnit.FOREVER.getDuration();

    private final Map<VariableKey, Lease> leases = new TreeMap<>();
    private final Stopwatch watched;
    private Duration nextCheck = Duration.ZERO;

    LockKeeper(State state, Instant now) {
        watched = new Stopwatch(now);
        state.variables().all().forEach(variable -> track(variable, now));
    }

    private void track(StoredVariable variable, Instant now) {
        VariableLock lock = variable.metadata().lock();
        Lease known = leases.get(variable.key());
        if (lock == null) {
            leases.remove(variable.key());
        } else if (known == null || !known.lock().equals(lock)) {
            leases.put(variable.key(), new Lease(lock, watched.at(now)));
            nextCheck = Duration.ZERO;
        }
    }

    /** @throws Refusal unless the lock is this one, and has not expired */
    public void renew(VariableKey key, String lockId, Instant now) {
        Lease lease = leases.get(key);
        if (lease == null || !lease.lock().id().equals(lockId)) {
            throw Refusal.conflict("the variable is not locked with this ID");
        }
        if (lease.expiry().compareTo(watched.at(now)) < 0) throw Refusal.conflict("the lock has expired");
        leases.put(key, new Lease(lease.lock(), watched.at(now)));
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
        watched.wind(now);
        Duration time = watched.at(now);
        if (time.compareTo(nextCheck) < 0) return watched.nextWinding();
        nextCheck = NEVER;
        new TreeMap<>(leases).forEach((key, lease) -> {
            Duration free = lease.expiry().plus(Durations.parse(lease.lock().lockDelay()));
            if (free.compareTo(time) <= 0) {
                leader.propose(new VariableCommand.ReleaseLock(key, lease.lock().id()));
            } else if (free.compareTo(nextCheck) < 0) {
                nextCheck = free;
            }
        });
        return watched.nextWinding();
    }
}
