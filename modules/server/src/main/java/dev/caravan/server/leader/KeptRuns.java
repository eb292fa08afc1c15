package dev.caravan.server.leader;

import dev.caravan.model.JobKey;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.State;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;

/** The finished children that their parents' {@code keep_runs} spares from garbage collection. */
final class KeptRuns {
    private KeptRuns() {}

    static Set<JobKey> in(State state) {
        return state.jobs()
                .all()
                .filter(parent -> parent.job().runsToKeep() > 0)
                .flatMap(parent -> state.childrenOf(parent.key())
                        // One that was stopped in the queue has no result, and must not push one out.
                        .filter(child -> child.status() == JobStatus.DEAD && !child.queued())
                        .sorted(Comparator.<StoredJob>comparingLong(
                                        child -> child.spec().createIndex())
                                .reversed())
                        .limit(parent.job().runsToKeep()))
                .map(StoredJob::key)
                .collect(Collectors.toSet());
    }
}
