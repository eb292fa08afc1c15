package dev.caravan.node.lifecycle;

import dev.caravan.model.Durations;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.HealthCheck;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.MigrateStrategy;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an allocation's health is judged: by its group's update block while it is in a deployment, and else by its
 * migrate block.
 *
 * @param since when the judging began
 */
public record HealthRules(
        @Nullable Id deploymentId, boolean needsChecks, Duration minHealthyTime, Duration deadline, Instant since) {

    /** Nothing if the allocation's health is not for its node to judge. */
    public static Optional<HealthRules> of(Allocation allocation, Instant since) {
        Id deployment = allocation.deploymentId();
        UpdateStrategy update = allocation.group().update();
        MigrateStrategy migrate = allocation.group().migrate();
        if (deployment != null) {
            if (update == null || update.healthCheckKind() == HealthCheck.MANUAL) return Optional.empty();
            boolean checks = update.healthCheckKind() == HealthCheck.CHECKS;
            return Optional.of(
                    new HealthRules(deployment, checks, update.minHealthyTime(), update.healthyDeadline(), since));
        }
        if (migrate == null || allocation.job().jobType() != JobType.SERVICE) return Optional.empty();
        boolean checks = migrate.healthCheckKind() == HealthCheck.CHECKS;
        return Optional.of(new HealthRules(null, checks, migrate.minHealthyTime(), migrate.healthyDeadline(), since));
    }

    /** For a restart that others wait for. It has no deadline, and gives no verdict. */
    static HealthRules afterRestart(TaskGroup group, Instant since) {
        UpdateStrategy update = group.update();
        MigrateStrategy migrate = group.migrate();
        HealthCheck kind = migrate == null ? HealthCheck.CHECKS : migrate.healthCheckKind();
        Duration minHealthyTime = migrate == null ? Duration.ZERO : migrate.minHealthyTime();
        if (update != null) {
            kind = update.healthCheckKind();
            minHealthyTime = update.minHealthyTime();
        }
        return new HealthRules(null, kind != HealthCheck.TASK_STATES, minHealthyTime, Duration.ZERO, since);
    }

    /**
     * Gives the verdict if it is due.
     *
     * @param checksPassingSince null while a check that matters does not pass
     */
    public GroupProgress judge(
            TaskGroup group, GroupProgress progress, @Nullable Instant checksPassingSince, Instant now) {
        if (isDecided(progress)) return progress;
        if (progress.isEnding()
                || progress.tasks().values().stream()
                        .anyMatch(task -> task.state().failed())) {
            return unhealthy(group, progress, "Unhealthy because of failed task", now);
        }
        Instant healthyAt = healthyAt(group, progress, checksPassingSince);
        if (healthyAt != null && !healthyAt.isAfter(now)) {
            return progress.withHealth(new AllocReport.Health(deploymentId, true, now));
        }
        if (now.isBefore(since.plus(deadline))) return progress;
        String what = needsChecks && checksPassingSince == null ? "Checks not passing" : "Task not running";
        return unhealthy(
                group,
                progress,
                "%s for min_healthy_time of %s by healthy_deadline of %s"
                        .formatted(what, Durations.format(minHealthyTime), Durations.format(deadline)),
                now);
    }

    /** The times at which {@link #judge} may have a verdict. */
    public Stream<Instant> deadlines(TaskGroup group, GroupProgress progress, @Nullable Instant checksPassingSince) {
        if (isDecided(progress)) return Stream.empty();
        return Stream.concat(
                Stream.of(since.plus(deadline)), Stream.ofNullable(healthyAt(group, progress, checksPassingSince)));
    }

    public boolean awaitsChecks(GroupProgress progress) {
        return needsChecks && !isDecided(progress);
    }

    private boolean isDecided(GroupProgress progress) {
        AllocReport.Health verdict = progress.health();
        return verdict != null && Objects.equals(verdict.deploymentId(), deploymentId);
    }

    /** When it will have been well for long enough, if nothing changes; null if it is not well now. */
    @Nullable
    Instant healthyAt(TaskGroup group, GroupProgress progress, @Nullable Instant checksPassingSince) {
        var starts = new ArrayList<>(List.of(since));
        if (needsChecks) {
            if (checksPassingSince == null) return null;
            starts.add(checksPassingSince);
        }
        for (Task task : group.tasks()) {
            TaskProgress of = progress.of(task.name());
            if (Role.of(task) == Role.POSTSTOP || of.hasSucceeded()) continue;
            Instant startedAt = of.state().startedAt();
            if (of.stage() != TaskProgress.Stage.RUNNING || startedAt == null) return null;
            starts.add(startedAt);
        }
        return Collections.max(starts).plus(minHealthyTime);
    }

    private GroupProgress unhealthy(TaskGroup group, GroupProgress progress, String why, Instant now) {
        GroupProgress judged = progress.withHealth(new AllocReport.Health(deploymentId, false, now));
        if (deploymentId == null) return judged;
        for (Task task : group.tasks()) {
            TaskProgress of = judged.of(task.name());
            if (!of.hasSucceeded()) judged = judged.withTask(task.name(), of.noting(TaskEvents.unhealthy(why), now));
        }
        return judged;
    }
}
