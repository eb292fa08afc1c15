package dev.caravan.node.consul;

import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.http.StatusException;
import dev.caravan.model.admission.ConsulIdentities;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Service;
import dev.caravan.node.identity.HeldIdentity;
import dev.caravan.node.identity.Wallet;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Consul tokens that one allocation's services and tasks have got for their identities. Safe for any thread. */
public final class ConsulTokens {
    private static final Logger LOG = LoggerFactory.getLogger(ConsulTokens.class);
    private static final Duration DEREGISTRATION_PATIENCE = Duration.ofSeconds(30);
    private static final Retry LOGOUT_RETRY = new Retry(60, Duration.ofMillis(250), Duration.ofSeconds(30));

    private final NodeConsul consul;
    private final Wallet wallet;
    private final Consumer<Map<String, String>> store;
    private final Map<String, String> tokens = new ConcurrentHashMap<>();
    private final ReentrantLock loggingIn = new ReentrantLock();
    private @Nullable Thread background;
    private List<Service> inBackground = List.of();

    /** @param store is given all tokens after each change, and must be quick */
    public ConsulTokens(
            NodeConsul consul, Wallet wallet, Map<String, String> stored, Consumer<Map<String, String>> store) {
        this.consul = consul;
        this.wallet = wallet;
        this.store = store;
        tokens.putAll(stored);
    }

    /** Empty text for a service with no identity, and nothing for one that has yet to log in. */
    public Optional<String> of(Service service) {
        Identity identity = service.identity();
        return identity == null ? Optional.of("") : Optional.ofNullable(tokens.get(identity.name()));
    }

    /** Empty text if it has none. */
    String ofTask(String task) {
        return tokens.getOrDefault(keyOf(task), "");
    }

    /** For services that an update has added while their tasks run. */
    public synchronized void logInLater(List<Service> services, Consumer<String> waiting) {
        List<Service> lacking =
                services.stream().filter(service -> of(service).isEmpty()).toList();
        if (!lacking.isEmpty() && background != null && background.isAlive() && inBackground.containsAll(lacking))
            return;
        stop();
        inBackground = lacking;
        if (lacking.isEmpty()) return;
        background = Thread.ofVirtual().name("consul-login").start(() -> {
            try {
                for (Service service : lacking) logIn(service, waiting);
            } catch (InterruptedException _) {
                // They are no longer wanted.
            }
        });
    }

    public synchronized void stop() {
        if (background != null) background.interrupt();
        background = null;
    }

    /** Gives them all back in the background, once the services that were registered with them are gone. */
    public void logOut() {
        stop();
        List<String> held =
                tokens.values().stream().filter(token -> !token.isEmpty()).toList();
        if (held.isEmpty()) return;
        tokens.clear();
        store.accept(Map.of());
        Thread.startVirtualThread(() -> {
            try {
                consul.registrar().awaitAttempt(DEREGISTRATION_PATIENCE);
                for (String token : held) giveBack(token);
            } catch (InterruptedException _) {
                // The agent is stopping.
            }
        });
    }

    /** Such a token never expires, so it is worth waiting a while for Consul. */
    private void giveBack(String token) throws InterruptedException {
        for (int failures = 1; ; failures++) {
            try {
                consul.client().logOut(token);
                return;
            } catch (IOException e) {
                if (LOGOUT_RETRY.isSpentAfter(failures)
                        || (e instanceof StatusException refusal && refusal.isLasting())) {
                    LOG.warn("cannot give an ended allocation's token back to Consul: {}", e.getMessage());
                    return;
                }
            }
            Thread.sleep(LOGOUT_RETRY.pauseAfter(failures));
        }
    }

    void logIn(Service service, Consumer<String> waiting) throws InterruptedException {
        Identity identity = service.identity();
        if (identity == null) return;
        String method = consul.client().config().serviceAuthMethod();
        Patience.until(
                "log service \"" + service.name() + "\" in to Consul",
                waiting,
                () -> obtain(identity.name(), method, service.namespace(), () -> wallet.ofService(identity.name())));
    }

    void logIn(String task, String namespace, Consumer<String> waiting) throws InterruptedException {
        String method = consul.client().config().taskAuthMethod();
        Patience.until(
                "log in to Consul",
                waiting,
                () -> obtain(keyOf(task), method, namespace, () -> wallet.ofTask(task, ConsulIdentities.OF_TASK)));
    }

    /** Drops a token that has expired or been deleted, so that a task which restarts gets a new one. */
    void review(String token, String namespace) throws InterruptedException {
        if (!token.isEmpty() && consul.client().hasForgotten(new Caller(token, namespace)))
            tokens.values().remove(token);
    }

    private String obtain(String key, String method, String namespace, Patience.Attempt<HeldIdentity> identity)
            throws IOException, InterruptedException {
        loggingIn.lockInterruptibly();
        try {
            String token = tokens.get(key);
            if (token != null) return token;
            token = consul.client()
                    .logIn(method, identity.make().jwt(), namespace, Map.of("requested_by", "nomad_" + key));
            tokens.put(key, token);
            store.accept(new TreeMap<>(tokens));
            return token;
        } finally {
            loggingIn.unlock();
        }
    }

    private static String keyOf(String task) {
        return "task_" + task;
    }
}
