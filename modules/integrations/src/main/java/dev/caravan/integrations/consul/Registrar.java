package dev.caravan.integrations.consul;

import dev.caravan.integrations.http.Call;
import dev.caravan.integrations.http.Response;
import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.http.StatusException;
import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the Consul agent's services what their owners want, and keeps them so. Owners say only what they want now, so
 * nothing is queued while Consul is away, and a service that Consul loses comes back. Safe for any thread.
 */
public final class Registrar implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);
    private static final Duration COMPARE_INTERVAL = Duration.ofSeconds(10);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(500);
    private static final Duration PARTING_PATIENCE = Duration.ofSeconds(3);
    private static final Retry RETRY = new Retry(0, Duration.ofMillis(250), COMPARE_INTERVAL);
    private static final int FORBIDDEN = 403;

    /** Hears of its services, on the registrar's thread. */
    public interface Listener {
        /** Whether to ask for the checks' statuses often. */
        default boolean watchesChecks() {
            return false;
        }

        /**
         * Both are empty while Consul is away.
         *
         * @param registered the services as Consul has them, by ID
         * @param statuses "passing", "warning" or "critical", by the check's ID
         */
        default void observed(Map<String, Registration> registered, Map<String, String> statuses) {}

        /** It is tried again, and this is called again only if the reason changes. */
        default void refused(Registration registration, String reason) {}
    }

    private record Wish(List<Registration> registrations, Listener listener) {}

    private final ConsulClient consul;
    private final Ledger ledger;
    private final boolean hadServices;
    private final Semaphore wake = new Semaphore(0);
    private final Thread thread = Thread.ofVirtual().name("consul-services").unstarted(this::run);
    private final Map<String, Wish> wishes = new HashMap<>();
    private final Set<String> undecided = new HashSet<>();
    /** Completes after the next comparison. */
    private CompletableFuture<Boolean> compared = new CompletableFuture<>();

    private boolean changed = true;

    // The rest belongs to the thread.
    private final Map<String, Registration> sent = new HashMap<>();
    private final Map<String, String> refusals = new HashMap<>();
    private boolean adoptsStrays;

    /** @param ledgerFile where it notes what it registers */
    public Registrar(ConsulClient consul, Path ledgerFile) {
        this.consul = consul;
        ledger = new Ledger(ledgerFile);
        hadServices = ledger.entries().keySet().stream().anyMatch(id -> id.startsWith(Registration.OF_WORKLOAD));
    }

    /** Whether the agent had workloads in Consul when it last ran. */
    public boolean hadWorkloads() {
        return hadServices;
    }

    /** Leaves an owner's services from before a restart alone until it says what it wants. */
    public synchronized void expect(String owner) {
        undecided.add(owner);
    }

    /**
     * Call it once every owner is known or expected.
     *
     * @param runsTasks whether workloads on this Consul agent that no one knows of may be taken for this agent's own
     */
    public void start(boolean runsTasks) {
        adoptsStrays = runsTasks && consul.config().named();
        if (consul.config().enabled()) thread.start();
    }

    /** Replaces all of one owner's services. */
    public synchronized void want(String owner, List<Registration> registrations, Listener listener) {
        Wish earlier =
                registrations.isEmpty() ? wishes.remove(owner) : wishes.put(owner, new Wish(registrations, listener));
        boolean decided = undecided.remove(owner);
        if (!decided && registrations.equals(earlier == null ? List.of() : earlier.registrations)) return;
        changed = true;
        wake.release();
    }

    /** A listener has begun to watch its checks. */
    public void lookAgain() {
        wake.release();
    }

    /** Waits until what is wanted now has been tried. */
    public void awaitAttempt(Duration patience) throws InterruptedException {
        if (!thread.isAlive() || !consul.isExpected()) return;
        Future<Boolean> next;
        synchronized (this) {
            next = compared;
            changed = true;
        }
        wake.release();
        try {
            next.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException _) {
            // The ledger remembers what is left to do.
        }
    }

    /** Gives the last wishes a moment, and leaves what is still wanted in Consul. */
    @Override
    public void close() {
        try {
            awaitAttempt(PARTING_PATIENCE);
            thread.interrupt();
            if (thread.isAlive()) thread.join(PARTING_PATIENCE);
        } catch (InterruptedException _) {
            thread.interrupt();
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        long dueNanos = System.nanoTime();
        int setbacks = 0;
        boolean away = false;
        try {
            while (true) {
                wake.drainPermits();
                Round round = beginRound(away || System.nanoTime() - dueNanos >= 0);
                boolean wasAway = away;
                away = !round.play(wasAway);
                if (wasAway && !away) LOG.info("in touch with Consul at {}", consul.config());
                if (away || round.compares) {
                    setbacks = away || !refusals.isEmpty() ? setbacks + 1 : 0;
                    dueNanos = System.nanoTime()
                            + (setbacks == 0 ? COMPARE_INTERVAL : RETRY.pauseAfter(setbacks)).toNanos();
                }
                long nanos = dueNanos - System.nanoTime();
                if (!away && round.isWatched()) nanos = Math.min(nanos, WATCH_INTERVAL.toNanos());
                var _ = wake.tryAcquire(nanos, TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException _) {
            // The agent is stopping.
        }
    }

    private synchronized Round beginRound(boolean due) {
        var round = new Round(due || changed, new TreeMap<>(wishes), Set.copyOf(undecided), compared);
        if (round.compares) compared = new CompletableFuture<>();
        changed = false;
        return round;
    }

    /** One look at Consul, with the wishes as they were when it began. */
    private final class Round {
        final boolean compares;
        private final Map<String, Wish> wanted;
        private final Set<String> spared;
        private final CompletableFuture<Boolean> done;

        Round(boolean compares, Map<String, Wish> wanted, Set<String> spared, CompletableFuture<Boolean> done) {
            this.compares = compares;
            this.wanted = wanted;
            this.spared = spared;
            this.done = done;
        }

        boolean isWatched() {
            return wanted.values().stream().anyMatch(wish -> wish.listener.watchesChecks());
        }

        /** Returns whether Consul answered. */
        boolean play(boolean quietly) throws InterruptedException {
            try {
                var statuses = new HashMap<String, String>();
                if (compares) refusals.keySet().removeIf(id -> !isKnown(id));
                for (String namespace : namespaces()) visit(namespace, statuses);
                tell(Map.copyOf(sent), statuses);
                return true;
            } catch (IOException | RuntimeException e) {
                if (!quietly && consul.isExpected())
                    LOG.warn("cannot keep services in step with Consul: {}", e.getMessage());
                tell(Map.of(), Map.of());
                return false;
            } finally {
                ledger.save();
                if (compares) done.complete(true);
            }
        }

        /** A namespace that one job names and Consul refuses must not hold up the other jobs. */
        private void visit(String namespace, Map<String, String> statuses) throws IOException, InterruptedException {
            try {
                Document checks = list("checks", namespace);
                checks.names()
                        .forEach(id -> statuses.put(id, checks.at(id, "Status").text()));
                if (compares) compare(namespace, Set.copyOf(checks.names()));
            } catch (StatusException e) {
                if (!e.isLasting() || namespace.equals(consul.namespaceFor(""))) throw e;
                for (Wish wish : wanted.values()) {
                    for (Registration each : wish.registrations) {
                        if (namespaceOf(each).equals(namespace) && isNews(each.id(), "register", e))
                            wish.listener.refused(each, String.valueOf(e.getMessage()));
                    }
                }
            }
        }

        private boolean isKnown(String id) {
            return ledger.entries().containsKey(id)
                    || wanted.values().stream()
                            .flatMap(wish -> wish.registrations.stream())
                            .anyMatch(each -> each.id().equals(id));
        }

        private void tell(Map<String, Registration> registered, Map<String, String> statuses) {
            wanted.values().forEach(wish -> wish.listener.observed(registered, statuses));
        }

        private Set<String> namespaces() {
            var all = new TreeSet<String>();
            wanted.values().forEach(wish -> wish.registrations.forEach(each -> all.add(namespaceOf(each))));
            ledger.entries().values().forEach(entry -> all.add(entry.namespace()));
            if (adoptsStrays) all.add(consul.namespaceFor(""));
            return all;
        }

        private void compare(String namespace, Set<String> listedChecks) throws IOException, InterruptedException {
            Document services = list("services", namespace);
            var here = new LinkedHashMap<Registration, Listener>();
            var ids = new HashSet<String>();
            wanted.forEach((owner, wish) -> wish.registrations.stream()
                    .filter(each -> namespaceOf(each).equals(namespace))
                    .forEach(each -> {
                        here.put(each, wish.listener);
                        ids.add(each.id());
                        ledger.entries().put(each.id(), new Ledger.Entry(owner, namespace));
                    }));
            if (adoptsStrays && spared.isEmpty() && namespace.equals(consul.namespaceFor("")))
                adoptStrays(services, namespace);
            ledger.save();
            for (var entry : new TreeMap<>(ledger.entries()).entrySet()) {
                Ledger.Entry noted = entry.getValue();
                if (noted.namespace().equals(namespace)
                        && !ids.contains(entry.getKey())
                        && !spared.contains(noted.owner()))
                    deregister(
                            entry.getKey(),
                            namespace,
                            services.at(entry.getKey()).value() != null);
            }
            for (var each : here.entrySet()) {
                Registration registration = each.getKey();
                if (!registration.equals(sent.get(registration.id())) || !registration.isIntact(services, listedChecks))
                    register(registration, services.at(registration.id()), each.getValue());
            }
        }
    }

    /** Takes on what a predecessor with another data folder left, unless another client shares this Consul agent. */
    private void adoptStrays(Document services, String namespace) {
        adoptsStrays = false;
        List<String> strangers = services.names().stream()
                .filter(id -> !ledger.entries().containsKey(id))
                .toList();
        if (strangers.stream().anyMatch(id -> id.startsWith(Registration.OF_CLIENT))) return;
        strangers.stream()
                .filter(id -> id.startsWith(Registration.OF_WORKLOAD) && !id.endsWith(Registration.SIDECAR))
                .forEach(id -> ledger.entries().put(id, new Ledger.Entry("", namespace)));
    }

    private void register(Registration registration, Document listed, Listener listener)
            throws IOException, InterruptedException {
        String id = registration.id();
        Call call = Call.put("/v1/agent/service/register")
                .query("replace-existing-checks", true)
                .json(registration.bodyOver(listed, sent.get(id)));
        try {
            consul.call(call, registration.caller());
            sent.put(id, registration);
            refusals.remove(id);
        } catch (StatusException e) {
            if (isNews(id, "register", e)) listener.refused(registration, String.valueOf(e.getMessage()));
        }
    }

    private void deregister(String id, String namespace, boolean listed) throws IOException, InterruptedException {
        Call call = Call.put("/v1/agent/service/deregister/" + id)
                .within(consul.config().timeout());
        var asAgent = new Caller("", namespace);
        Registration last = sent.get(id);
        Response reply = consul.send(call, last == null ? asAgent : last.caller());
        if (reply.status() == FORBIDDEN && last != null) reply = consul.send(call, asAgent);
        try {
            // Versions differ in how they refuse a service that they do not know.
            if (listed) reply.successful();
            sent.remove(id);
            refusals.remove(id);
            ledger.entries().remove(id);
        } catch (StatusException e) {
            isNews(id, "deregister", e);
        }
    }

    private boolean isNews(String id, String verb, StatusException refusal) {
        String reason = String.valueOf(refusal.getMessage());
        if (reason.equals(refusals.put(id, reason))) return false;
        LOG.warn("Consul refuses to {} service {}: {}", verb, id, reason);
        return true;
    }

    private Document list(String what, String namespace) throws IOException, InterruptedException {
        return consul.call(Call.get("/v1/agent/" + what), new Caller("", namespace))
                .json();
    }

    private String namespaceOf(Registration registration) {
        return consul.namespaceFor(registration.caller().namespace());
    }
}
