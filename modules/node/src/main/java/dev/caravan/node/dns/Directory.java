package dev.caravan.node.dns;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.service.ServiceStub;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.node.session.Watches;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as DNS needs it. A service is watched from the first question about it until none has come for a while,
 * so an answer is as fresh as a template's and costs no call. Safe for any thread.
 */
final class Directory {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration KEPT_IDLE = Duration.ofMinutes(10);
    private static final int MOST_WATCHES = 1024;

    private final Watches watches;
    private final BooleanSupplier connected;
    private final Runnable subscriber = this::wake;
    private final AtomicReference<CountDownLatch> nextAnswer = new AtomicReference<>(new CountDownLatch(1));

    /** The least recently asked first. */
    private final Map<Query, Instant> lastAsked = new LinkedHashMap<>();

    Directory(Watches watches, BooleanSupplier connected) {
        this.watches = watches;
        this.connected = connected;
    }

    /** The namespace that has this name in any case, if the node may read it. */
    Optional<String> namespace(String lowerCase) throws TimeoutException, InterruptedException {
        return ask(new Query.Namespaces()) instanceof Answer.Namespaces(List<String> names)
                ? matching(names, lowerCase)
                : Optional.empty();
    }

    /** The instances of the service that has this name in any case, passing or not. */
    List<ServiceRegistration> instances(String namespace, String lowerCase)
            throws TimeoutException, InterruptedException {
        List<ServiceRegistration> found = instancesOf(namespace, lowerCase);
        if (!found.isEmpty() || !(ask(new Query.ServiceNames(namespace)) instanceof Answer.Services(var services)))
            return found;
        String name = matching(services.stream().map(ServiceStub::serviceName).toList(), lowerCase)
                .orElse(null);
        return name == null ? found : instancesOf(namespace, name);
    }

    private List<ServiceRegistration> instancesOf(String namespace, String name)
            throws TimeoutException, InterruptedException {
        return ask(new Query.ServiceInstances(namespace, name)) instanceof Answer.Instances(var instances)
                ? instances
                : List.of();
    }

    private static Optional<String> matching(List<String> names, String lowerCase) {
        return names.contains(lowerCase)
                ? Optional.of(lowerCase)
                : names.stream().filter(lowerCase::equalsIgnoreCase).findFirst();
    }

    private Answer ask(Query query) throws TimeoutException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            CountDownLatch answered = requireNonNull(nextAnswer.get());
            Answer answer = watch(query);
            if (answer != null) return answer;
            if (!answered.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS))
                throw new TimeoutException("no server has answered");
        }
    }

    private synchronized @Nullable Answer watch(Query query) throws TimeoutException {
        // With no server, what is known must not make way for what cannot be had.
        if (lastAsked.remove(query) == null && lastAsked.size() >= MOST_WATCHES) {
            if (!connected.getAsBoolean()) throw new TimeoutException("the node has no server");
            forget(lastAsked.keySet().iterator().next());
        }
        lastAsked.put(query, Instant.now());
        return watches.subscribe(query, subscriber);
    }

    synchronized void forgetIdle() {
        if (!connected.getAsBoolean()) return;
        Instant oldest = Instant.now().minus(KEPT_IDLE);
        lastAsked.entrySet().stream()
                .takeWhile(entry -> entry.getValue().isBefore(oldest))
                .map(Map.Entry::getKey)
                .toList()
                .forEach(this::forget);
    }

    private void forget(Query query) {
        lastAsked.remove(query);
        watches.unsubscribe(query, subscriber);
    }

    private void wake() {
        requireNonNull(nextAnswer.getAndSet(new CountDownLatch(1))).countDown();
    }
}
