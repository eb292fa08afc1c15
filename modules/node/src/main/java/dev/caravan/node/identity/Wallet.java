package dev.caravan.node.identity;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.identity.Subject;
import dev.caravan.node.session.Session;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The identities of one allocation's tasks and services, each signed when it is first asked for. Whatever logs in
 * somewhere on a workload's behalf gets its token here. Safe for any thread.
 */
public final class Wallet {
    /** One token, as it is stored over a restart of the agent. */
    public record Entry(Subject subject, HeldIdentity held) {}

    private final Id allocation;
    private final Session session;
    private final Consumer<List<Entry>> store;
    private final Map<Subject, HeldIdentity> held = new LinkedHashMap<>();

    /** @param store is given all entries after each change, and must be quick */
    public Wallet(Id allocation, Session session, List<Entry> stored, Consumer<List<Entry>> store) {
        this.allocation = allocation;
        this.session = session;
        this.store = store;
        stored.forEach(entry -> held.put(entry.subject(), entry.held()));
    }

    /**
     * A token of the task's identity of that name. It waits for a server only if it has none that is still good.
     *
     * @throws IOException if the servers refuse, as for a name that the task does not have
     */
    public HeldIdentity ofTask(String task, String identity) throws IOException, InterruptedException {
        return get(new Subject.OfTask(allocation, task, identity));
    }

    /** As {@link #ofTask}, by the name of a service's identity. */
    public HeldIdentity ofService(String identity) throws IOException, InterruptedException {
        return get(new Subject.OfService(allocation, identity));
    }

    /** The last that was received, however old. */
    synchronized Optional<HeldIdentity> latest(String task, String identity) {
        return Optional.ofNullable(held.get(new Subject.OfTask(allocation, task, identity)));
    }

    HeldIdentity renew(String task, String identity) throws IOException, InterruptedException {
        return fetch(new Subject.OfTask(allocation, task, identity));
    }

    private HeldIdentity get(Subject subject) throws IOException, InterruptedException {
        HeldIdentity known;
        synchronized (this) {
            known = held.get(subject);
        }
        Instant now = Instant.now();
        boolean willDo = known != null && (session.isConnected() ? !known.isDue(now) : !known.hasExpired(now));
        return willDo ? requireNonNull(known) : fetch(subject);
    }

    private HeldIdentity fetch(Subject subject) throws IOException, InterruptedException {
        HeldIdentity fresh = HeldIdentity.received(session.sign(subject), Instant.now());
        synchronized (this) {
            held.put(subject, fresh);
            store.accept(held.entrySet().stream()
                    .map(entry -> new Entry(entry.getKey(), entry.getValue()))
                    .toList());
        }
        return fresh;
    }
}
