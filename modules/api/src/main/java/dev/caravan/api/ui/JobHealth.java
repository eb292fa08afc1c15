package dev.caravan.api.ui;

import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.State;
import java.util.Map;
import java.util.TreeMap;

/** A job's condition in one word. Those that need someone's attention come first. */
enum JobHealth {
    FAILING,
    BLOCKED,
    DEGRADED,
    DEPLOYING,
    STARTING,
    RUNNING,
    /** For its next launch or dispatch, or for a job that it comes after. */
    WAITING,
    /** Behind its parent's {@code max_running}. */
    QUEUED,
    COMPLETE,
    STOPPED;

    boolean needsAttention() {
        return compareTo(DEGRADED) <= 0;
    }

    static JobHealth of(StoredJob stored, State state) {
        if (stored.job().stop()) return STOPPED;
        if (stored.isQueued()) return QUEUED;
        if (stored.job().isTemplate()) return WAITING;
        if (stored.hold() != null) return stored.isWaiting() ? WAITING : FAILING;
        JobSummary.Group counts = JobCard.countsOf(stored, state);
        Deployment deployment = state.latestDeployment(stored.key())
                .filter(latest -> latest.jobVersion() == stored.spec().version()
                        && latest.jobCreateIndex() == stored.spec().createIndex())
                .orElse(null);
        if (deployment != null && deployment.status() == Deployment.Status.FAILED) return FAILING;
        if (counts.failed() > 0
                && state.allocationsOf(stored.key()).stream().anyMatch(each -> isUnmended(each, stored)))
            return FAILING;
        if (counts.queued() > 0 && !unplaced(stored, state).isEmpty()) return BLOCKED;
        if (counts.unknown() > 0) return DEGRADED;
        if (deployment != null && deployment.isActive()) return DEPLOYING;
        if (stored.status() == JobStatus.DEAD) return COMPLETE;
        return counts.starting() + counts.queued() > 0 || stored.status() == JobStatus.PENDING ? STARTING : RUNNING;
    }

    /** Why the groups that still wait for room found none, from the latest evaluation that tried. */
    static Map<String, AllocMetric> unplaced(StoredJob stored, State state) {
        Map<String, JobSummary.Group> groups =
                state.summaries().at(stored.key()).summary();
        Map<String, AllocMetric> failures = new TreeMap<>();
        if (stored.job().stop()) return failures;
        state.evaluationsOf(stored.key()).forEach(evaluation -> failures.putAll(evaluation.failedGroups()));
        failures.keySet()
                .removeIf(name -> !groups.containsKey(name) || groups.get(name).queued() == 0);
        return failures;
    }

    private static boolean isUnmended(Allocation allocation, StoredJob stored) {
        return allocation.clientStatus() == ClientStatus.FAILED
                && allocation.desiredStatus() == DesiredStatus.RUN
                && allocation.lineage().next() == null
                && allocation.spec().createIndex() == stored.spec().createIndex()
                && allocation.spec().version() == stored.spec().version();
    }
}
