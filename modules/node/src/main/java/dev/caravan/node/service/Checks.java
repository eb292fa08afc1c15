package dev.caravan.node.service;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.service.CheckStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the checks of one allocation, each on a virtual thread. Safe for any thread. */
public final class Checks {
    /** Hears of results, on the check's thread. */
    public interface Listener {
        /** A check has its first result, or has begun or ceased to pass. */
        void changed();

        /** A check has reached its {@code check_restart} limit. An empty {@code task} means every task. */
        void unhealthy(String task, String reason);

        /** Something keeps a service out of Consul. */
        void trouble(String message);
    }

    private final Prober prober;
    private final Listener listener;
    private final Map<PlannedCheck, Loop> loops = new LinkedHashMap<>();

    public Checks(Prober prober, Listener listener) {
        this.prober = prober;
        this.listener = listener;
    }

    /** Starts and stops checks so that exactly those of the plan run. */
    public synchronized void follow(ServicePlan plan) {
        for (PlannedCheck running : List.copyOf(loops.keySet())) {
            if (!plan.checks().contains(running))
                requireNonNull(loops.remove(running)).thread.interrupt();
        }
        for (PlannedCheck planned : plan.checks()) loops.computeIfAbsent(planned, this::start);
    }

    /** A task has started, so the group's checks give it their grace period afresh. */
    public synchronized void renewGrace(String task) {
        loops.values().forEach(loop -> loop.limit.renewGrace(task));
    }

    /** The latest results, by the checks' IDs. */
    public synchronized Map<String, CheckResult> results() {
        var results = new TreeMap<String, CheckResult>();
        loops.values().forEach(loop -> results.put(loop.planned.id(), loop.result));
        return results;
    }

    /** The worst result among each service's checks, by the service's ID. */
    public synchronized Map<String, CheckStatus> statuses() {
        Map<String, CheckStatus> statuses = new HashMap<>();
        for (Loop loop : loops.values())
            statuses.merge(loop.planned.serviceId(), loop.status, BinaryOperator.maxBy(Comparator.naturalOrder()));
        return statuses;
    }

    /** Forgets the results, which were of a task that has since restarted, and checks again at once. */
    public synchronized void startOver() {
        loops.values().forEach(loop -> loop.thread.interrupt());
        loops.replaceAll((planned, _) -> start(planned));
    }

    /** Since when all checks that gate health have passed; null if one does not. */
    public synchronized @Nullable Instant passingSince() {
        Instant latest = Instant.EPOCH;
        for (Loop loop : loops.values()) {
            if (!loop.planned.gatesHealth()) continue;
            Instant since = loop.passingSince;
            if (since == null) return null;
            if (since.isAfter(latest)) latest = since;
        }
        return latest;
    }

    private Loop start(PlannedCheck planned) {
        var loop = new Loop(planned);
        loop.thread.start();
        return loop;
    }

    private final class Loop {
        /** Until a check first passes it is retried sooner than its interval, so that a rollout need not wait. */
        private static final Duration FIRST_RETRY = Duration.ofMillis(250);

        final PlannedCheck planned;
        final Thread thread = Thread.ofVirtual().name("check").unstarted(this::run);
        volatile CheckResult result;
        volatile CheckStatus status = CheckStatus.PENDING;
        volatile @Nullable Instant passingSince;
        final RestartLimit limit;

        Loop(PlannedCheck planned) {
            this.planned = planned;
            limit = new RestartLimit(planned);
            result = planned.result("pending", 0, "nomad: waiting to run");
        }

        private void run() {
            Duration interval = planned.check().interval();
            Duration pause = FIRST_RETRY;
            try {
                while (true) {
                    Thread.sleep(pause);
                    result = prober.probe(planned);
                    boolean passing = result.status().equals("success");
                    CheckStatus found = passing ? CheckStatus.PASSING : CheckStatus.FAILING;
                    if (found != status) {
                        passingSince = passing ? Instant.now() : null;
                        status = found;
                        listener.changed();
                    }
                    limit.observe(!passing, listener);
                    pause = passing ? interval : Collections.min(List.of(pause.multipliedBy(2), interval));
                }
            } catch (InterruptedException _) {
                // The check is no longer wanted.
            }
        }
    }
}
