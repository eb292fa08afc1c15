package dev.caravan.node.session;

import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The latest answers to the queries that a node's tasks depend on. Equal queries share one watch on the server. */
public final class Watches {
    private static final class Watch {
        final Set<Runnable> subscribers = new LinkedHashSet<>();

        @Nullable
        Answer answer;
    }

    private final Session session;
    private final Map<Query, Watch> watches = new HashMap<>();

    public Watches(Session session) {
        this.session = session;
    }

    /**
     * Returns the latest answer, or null if none has come yet. From now on {@code subscriber}, which must be quick,
     * runs whenever it changes.
     */
    public synchronized @Nullable Answer subscribe(Query query, Runnable subscriber) {
        Watch watch = watches.computeIfAbsent(query, _ -> new Watch());
        if (watch.subscribers.isEmpty()) session.watch(query);
        watch.subscribers.add(subscriber);
        return watch.answer;
    }

    public synchronized void unsubscribe(Query query, Runnable subscriber) {
        Watch watch = watches.get(query);
        if (watch != null && watch.subscribers.remove(subscriber) && watch.subscribers.isEmpty()) {
            watches.remove(query);
            session.unwatch(query);
        }
    }

    /** Takes in an answer from the server. */
    public void update(Query query, Answer answer) {
        List<Runnable> subscribers;
        synchronized (this) {
            Watch watch = watches.get(query);
            if (watch == null || answer.equals(watch.answer)) return;
            watch.answer = answer;
            subscribers = List.copyOf(watch.subscribers);
        }
        subscribers.forEach(Runnable::run);
    }
}
