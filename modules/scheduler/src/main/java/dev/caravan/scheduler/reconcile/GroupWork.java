package dev.caravan.scheduler.reconcile;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.DeploymentGroup;
import dev.caravan.model.eval.PlanAnnotations;
import dev.caravan.model.version.JobSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What reconciling found to do for one group. */
public final class GroupWork {
    static final String NOT_NEEDED = "alloc not needed due to job update";
    static final String RECONNECTED = "alloc not needed due to disconnected client reconnect";
    static final String MIGRATING = "alloc is being migrated";

    public record Stop(Allocation allocation, String reason) {
        /** Whether it is only that a newer version has no use for the allocation. */
        public boolean isForUpdateTo(JobSpec spec) {
            return reason.equals(NOT_NEEDED)
                    && !allocation.intent().migrate()
                    && !allocation.spec().isSameVersionAs(spec);
        }
    }

    final List<Stop> stops = new ArrayList<>();
    final List<Allocation> inPlace = new ArrayList<>();
    final List<Allocation> resumed = new ArrayList<>();
    final List<Want> wants = new ArrayList<>();
    final Map<Allocation, Instant> postponed = new LinkedHashMap<>();

    /** The group's part in a deployment, should one be started. */
    @Nullable
    DeploymentGroup newRollout;

    /** The group has a part in the deployment that is under way. */
    boolean rollingOut;

    /** Nothing in this group stands in the way of the deployment's success. */
    boolean settled = true;

    /** It is a system job's group, and no node at all suits it. */
    boolean homeless;

    /** How many of the wants that stop their predecessor may be granted. */
    int maxUpdates = Integer.MAX_VALUE;

    // As a plan shows them: updates count also while a rollout holds them back.
    int ignored;
    int placed;
    int migrated;
    int replaced;
    int canaries;
    int rescheduled;

    /** Those that are unknown and not replaced, and those that are back and contend with their replacements. */
    int disconnected;

    int reconnected;

    void stop(Allocation allocation, String reason) {
        if (allocation.desiredStatus() == DesiredStatus.RUN) stops.add(new Stop(allocation, reason));
    }

    public List<Stop> stops() {
        return stops;
    }

    public List<Allocation> inPlace() {
        return inPlace;
    }

    public List<Allocation> resumed() {
        return resumed;
    }

    public List<Want> wants() {
        return wants;
    }

    /** Allocations that have failed or are out of reach, and when each is to be replaced. */
    public Map<Allocation, Instant> postponed() {
        return postponed;
    }

    public int maxUpdates() {
        return maxUpdates;
    }

    public boolean isRollingOut() {
        return rollingOut;
    }

    public boolean isHomeless() {
        return homeless;
    }

    public PlanAnnotations.GroupUpdates updates(int preemptions) {
        return new PlanAnnotations.GroupUpdates(
                ignored,
                placed,
                migrated,
                stops.size() - migrated,
                inPlace.size(),
                replaced,
                canaries,
                preemptions,
                disconnected,
                reconnected,
                rescheduled,
                postponed.size());
    }
}
