package dev.caravan.node.vault;

import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.vault.VaultException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For how long a token or a secret is good, by the node's clock.
 *
 * @param granted how long its first term was; zero if it has no end
 */
public record Lease(Duration granted, Instant expiresAt) {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final Duration RESOLUTION = Duration.ofSeconds(1);
    private static final int LAST_PART = 10;

    /** Asks Vault for another term, and returns its length. */
    interface Renewal {
        Duration ask() throws VaultException, InterruptedException;
    }

    /** Sleeps, perhaps for less, and says whether the lease is still wanted. */
    interface Pause {
        boolean take(Duration length) throws InterruptedException;
    }

    static Lease of(Duration granted, Instant now) {
        return new Lease(granted, now.plus(granted));
    }

    boolean hasExpired(Instant now) {
        return granted.isPositive() && !expiresAt.isAfter(now);
    }

    /** Whether a term of this length shows that the maximum TTL is about to be reached. */
    boolean isLast(Duration term) {
        return term.compareTo(granted) < 0
                && term.compareTo(Collections.max(List.of(granted.dividedBy(LAST_PART), RESOLUTION))) <= 0;
    }

    /**
     * Renews halfway through each term. Returns when it is time for a new one: Vault has refused, or the last term has
     * begun. An outage ends nothing, since only Vault can tell whether the lease has outlived it.
     *
     * @param what for the log
     */
    void keepAlive(String what, Renewal renewal, Pause pause, Consumer<Lease> extended) throws InterruptedException {
        Lease lease = this;
        for (int failures = 0; pause.take(lease.pauseAfter(failures, Instant.now())); ) {
            try {
                Instant asked = Instant.now();
                Duration term = renewal.ask();
                if (isLast(term)) return;
                lease = new Lease(granted, asked.plus(term));
                extended.accept(lease);
                failures = 0;
            } catch (VaultException e) {
                if (failures++ == 0 || !e.isOutage()) LOG.warn("cannot renew {}: {}", what, e.reason());
                if (!e.isOutage()) return;
            }
        }
    }

    /** Retries back off, but never past the last chance to renew. */
    Duration pauseAfter(int failures, Instant now) {
        Duration half = Duration.between(now, expiresAt).dividedBy(2);
        if (failures == 0) return half;
        Duration backoff = Retry.FOREVER.pauseAfter(failures);
        return half.compareTo(RESOLUTION) < 0 ? backoff : Collections.min(List.of(backoff, half));
    }
}
