package dev.caravan.cli.variable;

import static java.util.Objects.requireNonNull;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Call;
import dev.caravan.model.Durations;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableLock;
import dev.caravan.model.variable.VariableMetadata;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A hold on a variable's lock. */
public final class Lease {
    private final Call variable;
    private final String path;
    private final VariableLock lock;
    private final AtomicBoolean released = new AtomicBoolean();

    private Lease(Call variable, String path, VariableLock lock) {
        this.variable = variable;
        this.path = path;
        this.lock = lock;
    }

    /** Empty if someone else has the lock. */
    public static Optional<Lease> tryAcquire(ApiClient api, String path, Duration ttl, Duration delay) {
        return tryAcquire(api, new VariableSpec("", VariableSpec.trim(path), Map.of(), 0, 0, 0, 0), ttl, delay);
    }

    /** Empty if someone else has the lock. A variable keeps its items, unless the specification brings some. */
    static Optional<Lease> tryAcquire(ApiClient api, VariableSpec spec, Duration ttl, Duration delay) {
        Call variable = VariableSpec.route(spec.scope(api), spec.path());
        Map<String, String> items = spec.items().isEmpty()
                ? variable.find(Variable.class).map(Variable::items).orElse(Map.of())
                : spec.items();
        var wanted = new VariableLock("", Durations.format(ttl), Durations.format(delay));
        try {
            VariableMetadata held = variable.with("lock-acquire", true)
                    .put(Map.of("Path", spec.path(), "Items", items, "Lock", wanted))
                    .as(VariableMetadata.class);
            return Optional.of(new Lease(variable, spec.path(), requireNonNull(held.lock())));
        } catch (ApiException e) {
            if (e.status() == HttpURLConnection.HTTP_CONFLICT) return Optional.empty();
            throw e;
        }
    }

    public void renew() {
        send("lock-renew");
    }

    /** Does nothing the second time. */
    public void release() {
        if (released.compareAndSet(false, true)) send("lock-release");
    }

    /** For a lock that is lost: there is nothing to release, and perhaps no one to tell. */
    void abandon() {
        released.set(true);
    }

    private void send(String operation) {
        variable.with(operation, true).put(Map.of("Path", path, "Lock", lock));
    }
}
