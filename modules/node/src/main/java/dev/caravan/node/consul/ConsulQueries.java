package dev.caravan.node.consul;

import dev.caravan.integrations.consul.BlockingQuery;
import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.consul.ConsulClient;
import dev.caravan.integrations.http.Call;
import dev.caravan.integrations.http.Retry;
import dev.caravan.model.codec.Document;
import dev.caravan.model.metrics.Reading;
import dev.caravan.node.template.Source;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest answers to what a node's templates ask Consul. Equal questions share one blocking query. Safe for any thread. */
public final class ConsulQueries {
    private static final Logger LOG = LoggerFactory.getLogger(ConsulQueries.class);

    private record Key(Call call, Caller caller) {}

    /** @param description what a task that waits for it is told */
    private record Question(ConsulQueries queries, Key key, String description) implements Source<Document> {
        @Override
        public Reading<Document> subscribe(Runnable onChange) {
            return switch (queries.subscribe(key, new Subscriber(this, onChange))) {
                case Missing<Document>(String why) -> new Missing<>(description + ": " + why);
                case Failed<Document>(String why) -> new Failed<>(description + ": " + why);
                case Reading<Document> other -> other;
            };
        }

        @Override
        public void unsubscribe(Runnable onChange) {
            queries.unsubscribe(key, new Subscriber(this, onChange));
        }
    }

    /** One template may put two questions that are the same query, and drop only one of them. */
    private record Subscriber(Question question, Runnable onChange) {}

    private final ConsulClient consul;
    private final Map<Key, Watch> watches = new HashMap<>();

    ConsulQueries(ConsulClient consul) {
        this.consul = consul;
    }

    Source<Document> question(String description, Call call, Caller caller) {
        return new Question(this, new Key(call, caller), description);
    }

    private synchronized Source.Reading<Document> subscribe(Key key, Subscriber subscriber) {
        Watch watch = watches.computeIfAbsent(key, Watch::new);
        if (watch.subscribers.isEmpty()) watch.thread.start();
        watch.subscribers.add(subscriber);
        return watch.reading;
    }

    private synchronized void unsubscribe(Key key, Subscriber subscriber) {
        Watch watch = watches.get(key);
        if (watch == null || !watch.subscribers.remove(subscriber) || !watch.subscribers.isEmpty()) return;
        watches.remove(key);
        watch.thread.interrupt();
    }

    private final class Watch {
        final Set<Subscriber> subscribers = ConcurrentHashMap.newKeySet();
        final Thread thread = Thread.ofVirtual().name("consul-query").unstarted(this::run);
        volatile Source.Reading<Document> reading = new Source.Pending<>();
        private final Key key;

        Watch(Key key) {
            this.key = key;
        }

        private void run() {
            var query = new BlockingQuery(consul, key.call, key.caller);
            Retry retry = consul.config().querying().retry();
            try {
                for (int failures = 0; ; ) {
                    try {
                        publish(new Source.Found<>(query.next()));
                        failures = 0;
                    } catch (IOException e) {
                        String why = String.valueOf(e.getMessage());
                        if (++failures == 1) LOG.warn("a template's query to Consul failed: {}: {}", key.call, why);
                        if (retry.isSpentAfter(failures)) publish(new Source.Failed<>(why));
                        // The last answer stands while Consul is away.
                        else if (!(reading instanceof Source.Found)) publish(new Source.Missing<>(why));
                        Thread.sleep(retry.pauseAfter(failures));
                    }
                }
            } catch (InterruptedException _) {
                // No template asks this any more.
            }
        }

        private void publish(Source.Reading<Document> next) {
            synchronized (ConsulQueries.this) {
                if (next.equals(reading)) return;
                reading = next;
            }
            subscribers.forEach(subscriber -> subscriber.onChange.run());
        }
    }
}
