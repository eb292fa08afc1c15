package dev.caravan.node.vault;

import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.vault.VaultException;
import dev.caravan.integrations.vault.VaultQuery;
import dev.caravan.integrations.vault.VaultSecret;
import dev.caravan.node.template.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the answer to one query fresh, on a thread of its own: it renews what can be renewed, and else asks again. */
final class SecretWatch {
    private static final Logger LOG = LoggerFactory.getLogger(SecretWatch.class);

    private final VaultQuery query;
    private final TaskToken token;
    private final Retry retry;
    private final Consumer<Fetched> keep;
    private final Set<Runnable> subscribers = ConcurrentHashMap.newKeySet();
    private final Semaphore newToken = new Semaphore(0);
    private final Thread thread = Thread.ofVirtual().name("vault-secret").unstarted(this::run);

    /** Spread, so that tasks which started together do not all ask together. */
    private final double share = ThreadLocalRandom.current().nextDouble(0.85, 0.92);

    private volatile Source.Reading<VaultSecret> reading = new Source.Pending<>();
    private @Nullable Fetched earlier;

    /** @param keep is told of each new answer, and of each renewal */
    SecretWatch(VaultQuery query, TaskToken token, Retry retry, Consumer<Fetched> keep) {
        this.query = query;
        this.token = token;
        this.retry = retry;
        this.keep = keep;
    }

    /** @param remembered what the task was given before, if that is still good */
    void start(@Nullable Fetched remembered) {
        earlier = remembered;
        thread.start();
    }

    Source.Reading<VaultSecret> reading() {
        return reading;
    }

    Set<Runnable> subscribers() {
        return subscribers;
    }

    /** A lease ends with its token, so no template is rendered again until it has a new one for each. */
    synchronized void tokenReplaced() {
        if (reading instanceof Source.Found<VaultSecret>(VaultSecret secret) && secret.isLeased())
            publish(new Source.Pending<>());
        newToken.release();
    }

    void stop() {
        thread.interrupt();
    }

    private void run() {
        try {
            if (earlier == null && query instanceof VaultQuery.Certificate wanted)
                earlier = IssuedCertificate.reuse(wanted, Instant.now(), share).orElse(null);
            for (Fetched fetched = earlier != null ? earlier : fetch(); ; fetched = fetch()) {
                keep.accept(fetched);
                publish(new Source.Found<>(fetched.secret()));
                hold(fetched);
            }
        } catch (VaultException e) {
            publish(new Source.Failed<>(query.describe() + ": " + e.reason()));
        } catch (InterruptedException _) {
            // No one wants it any more.
        }
    }

    /** Only refusals count as attempts, so that no task fails because Vault is away. */
    private Fetched fetch() throws VaultException, InterruptedException {
        int refusals = 0;
        boolean doubted = false;
        for (int failures = 1; ; failures++) {
            newToken.drainPermits();
            try {
                Instant asked = Instant.now();
                return Fetched.of(query, token.access().ask(query), asked, share);
            } catch (VaultException e) {
                // Only once: a token that may not renew itself would be replaced at each try, without pause or end.
                if (e.isForbidden() && !doubted) {
                    doubted = true;
                    token.doubt();
                }
                if (!e.isOutage() && retry.isSpentAfter(++refusals)) throw e;
                if (failures == 1) LOG.warn("{} of {}: {}", query.describe(), token, e.reason());
                if (!(reading instanceof Source.Found<VaultSecret>))
                    publish(new Source.Missing<>(query.describe() + ": " + e.reason()));
            }
            if (!sleepUnlessNewToken(retry.pauseAfter(failures))) refusals = 0;
        }
    }

    /** Returns when the secret is to be fetched again, which for a leased one is also when its token has ended. */
    private void hold(Fetched fetched) throws InterruptedException {
        VaultSecret secret = fetched.secret();
        Duration left = Duration.between(Instant.now(), fetched.lease().expiresAt());
        if (secret.canBeRenewed()) {
            fetched.lease()
                    .keepAlive(
                            query.describe() + " of " + token,
                            () -> token.access().renew(secret),
                            this::sleepUnlessNewToken,
                            lease -> keep.accept(new Fetched(query, secret, lease)));
        } else if (secret.isLeased()) {
            sleepUnlessNewToken(left);
        } else {
            Thread.sleep(left);
        }
    }

    /** Whether it slept it out. */
    private boolean sleepUnlessNewToken(Duration length) throws InterruptedException {
        return !newToken.tryAcquire(length.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void publish(Source.Reading<VaultSecret> next) {
        if (next.equals(reading)) return;
        reading = next;
        subscribers.forEach(Runnable::run);
    }
}
