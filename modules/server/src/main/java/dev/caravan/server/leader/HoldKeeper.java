package dev.caravan.server.leader;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.JobKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Prerequisite;
import dev.caravan.model.version.Hold;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.State;
import dev.caravan.state.command.ReviewHold;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Has each waiting job reviewed when a job that it comes after changes, and when a timeout passes. */
final class HoldKeeper implements Duty {
    /** A large prerequisite is judged once for many reports. */
    private static final Duration PACE = Duration.ofMillis(100);

    /** The waiting jobs, and when each is next to be reviewed. */
    private final Map<JobKey, Instant> due = new TreeMap<>();

    /** The jobs that wait for each job, and some that no longer do. */
    private final Map<JobKey, Set<JobKey>> waitersOf = new HashMap<>();

    private final Alarm alarm = new Alarm(PACE);

    HoldKeeper(State state) {
        state.jobs().all().filter(StoredJob::isWaiting).forEach(this::watch);
    }

    private void watch(StoredJob waiting) {
        for (Prerequisite each : requireNonNull(waiting.hold()).awaited()) {
            waitersOf
                    .computeIfAbsent(new JobKey(waiting.job().namespace(), each.job()), _ -> new HashSet<>())
                    .add(waiting.key());
        }
        reviewSoon(waiting.key());
    }

    private void reviewSoon(JobKey job) {
        due.put(job, Instant.MIN);
        alarm.ringSoon();
    }

    @Override
    public void follow(State state, Changes changes) {
        for (Change<StoredJob> change : changes.jobs()) {
            if (change.after() != null && change.latest().isWaiting()) {
                watch(change.latest());
            } else if (!due.isEmpty()) {
                due.remove(change.latest().key());
            }
        }
        if (due.isEmpty()) {
            waitersOf.clear();
            return;
        }
        changes.jobs().forEach(change -> changed(state, change.latest().job()));
        changes.allocations().forEach(change -> changed(state, change.latest().job()));
        changes.deployments()
                .forEach(change ->
                        state.jobs().find(change.latest().jobKey()).ifPresent(stored -> changed(state, stored.job())));
    }

    private void changed(State state, Job job) {
        Set<JobKey> waiters = waitersOf.get(job.key());
        if (waiters != null) {
            waiters.retainAll(due.keySet());
            waiters.forEach(this::reviewSoon);
        }
        if (job.parentId().isEmpty()) return;
        state.jobs()
                .find(new JobKey(job.namespace(), job.parentId()))
                .filter(parent -> job.id().startsWith(parent.job().id() + "/"))
                .ifPresent(parent -> changed(state, parent.job()));
    }

    @Override
    public Instant run(Leader leader, Instant now) {
        if (!alarm.rings(now)) return alarm.next();
        try {
            new TreeMap<>(due).forEach((job, when) -> {
                if (when.isAfter(now)) return;
                Hold hold = leader.propose(new ReviewHold(job))
                        .state()
                        .jobs()
                        .at(job)
                        .hold();
                if (hold != null && !hold.timedOut())
                    due.put(job, hold.awaited().stream().map(hold::deadlineFor).reduce(Instant.MAX, Duty::earlier));
            });
        } finally {
            // A review that is refused must not cost the other jobs their wake-up.
            due.values().forEach(alarm::ringBy);
        }
        return alarm.next();
    }
}
