package dev.caravan.server.leader;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.JobKey;
import dev.caravan.model.periodic.Launches;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.State;
import dev.caravan.state.command.JobCommand;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Launches periodic jobs. The next time follows from the last one in the state, so a change of leader neither repeats
 * nor shifts a launch. Of the times that passed with no leader, the latest is launched late.
 */
final class PeriodicLauncher implements Duty {
    /** Bounds the search for the latest missed time, which a frequent schedule would make long. */
    private static final int MAX_MISSED = 1000;

    private record Launch(Instant time, JobKey job) {}

    private final NavigableSet<Launch> queue =
            new TreeSet<>(Comparator.comparing(Launch::time).thenComparing(Launch::job));
    private final Map<JobKey, Launch> byJob = new HashMap<>();

    PeriodicLauncher(State state) {
        state.jobs().all().forEach(this::enqueue);
    }

    private void enqueue(StoredJob stored) {
        if (!stored.job().launchesOnSchedule()) return;
        Instant since = stored.spec().submitTime();
        if (stored.lastLaunch() != null && stored.lastLaunch().isAfter(since)) since = stored.lastLaunch();
        launchesOf(stored).nextAfter(since).ifPresent(time -> {
            Launch launch = new Launch(time, stored.key());
            queue.add(launch);
            byJob.put(stored.key(), launch);
        });
    }

    private static Launches launchesOf(StoredJob stored) {
        return Launches.of(requireNonNull(stored.job().periodic()));
    }

    @Override
    public void follow(State state, Changes changes) {
        for (Change<StoredJob> change : changes.jobs()) {
            Launch old = byJob.remove(change.latest().key());
            if (old != null) queue.remove(old);
            if (change.after() != null) enqueue(change.after());
        }
    }

    @Override
    public Instant run(Leader leader, Instant now) {
        while (!queue.isEmpty() && !queue.first().time().isAfter(now)) {
            Launch launch = queue.removeFirst();
            Launches launches = launchesOf(leader.state().jobs().at(launch.job()));
            leader.propose(
                    new JobCommand.LaunchPeriodicJob(launch.job(), latestDue(launches, launch.time(), now), false));
        }
        return queue.isEmpty() ? Instant.MAX : queue.first().time();
    }

    private static Instant latestDue(Launches launches, Instant first, Instant now) {
        Instant latest = first;
        for (int missed = 0; missed < MAX_MISSED; missed++) {
            Instant next = launches.nextAfter(latest).orElse(Instant.MAX);
            if (next.isAfter(now)) return latest;
            latest = next;
        }
        return now.truncatedTo(ChronoUnit.SECONDS);
    }
}
