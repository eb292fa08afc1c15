package dev.caravan.model.admission;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.MigrateStrategy;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.job.RestartPolicy;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.Stage;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A group's update, migrate, reschedule and restart policies: its own, over its job's, over those of the job's type. */
final class Policies {
    private static final ReschedulePolicy SERVICE_RESCHEDULE = Defaults.empty(ReschedulePolicy.class)
            .with(policy -> policy.attempts(0)
                    .interval(Duration.ZERO)
                    .delay(Duration.ofSeconds(30))
                    .delayFunction("exponential")
                    .maxDelay(Duration.ofHours(1))
                    .unlimited(true));
    private static final ReschedulePolicy BATCH_RESCHEDULE = Defaults.empty(ReschedulePolicy.class)
            .with(policy -> policy.attempts(1)
                    .interval(Duration.ofDays(1))
                    .delay(Duration.ofSeconds(5))
                    .delayFunction("constant")
                    .maxDelay(Duration.ZERO)
                    .unlimited(false));
    private static final UpdateStrategy ZEROS = Defaults.empty(UpdateStrategy.class)
            .with(update -> update.stagger(Duration.ZERO)
                    .maxParallel(0)
                    .minHealthyTime(Duration.ZERO)
                    .healthyDeadline(Duration.ZERO)
                    .progressDeadline(Duration.ZERO)
                    .canary(0)
                    .autoRevert(false)
                    .autoPromote(false));

    private Policies() {}

    static TaskGroup inherit(Job job, JobType type, TaskGroup group) {
        MigrateStrategy migrate = over(group.migrate(), job.migrate());
        ReschedulePolicy reschedule = over(group.reschedulePolicy(), job.reschedule());
        // A system job may have no such policy, and keeps one only so that validation refuses it.
        if (!type.isSystem() || reschedule != null) {
            reschedule = Defaults.inherit(reschedule, type.isBatch() ? BATCH_RESCHEDULE : SERVICE_RESCHEDULE);
        }
        return group.withUpdate(over(group.update(), job.update()))
                .withMigrate(over(migrate, type == JobType.SERVICE ? Defaults.empty(MigrateStrategy.class) : null))
                .withReschedulePolicy(reschedule)
                .withRestartPolicy(Defaults.inherit(group.restartPolicy(), restart(type)));
    }

    private static <T extends Record> @Nullable T over(@Nullable T own, @Nullable T parent) {
        return parent == null ? own : Defaults.inherit(own, parent);
    }

    private static RestartPolicy restart(JobType type) {
        return Defaults.empty(RestartPolicy.class)
                .withAttempts(type.isBatch() ? 3 : 2)
                .withInterval(type.isBatch() ? Duration.ofDays(1) : Duration.ofMinutes(30));
    }

    /** What the groups inherit. Of a {@link #summary} that comes back from a client, the zeros mean "left out". */
    static @Nullable UpdateStrategy jobUpdate(@Nullable UpdateStrategy given, JobType type) {
        UpdateStrategy none = Defaults.empty(UpdateStrategy.class);
        boolean isSummary =
                given != null && given.healthCheck().isEmpty() && Duration.ZERO.equals(given.healthyDeadline());
        if (given == null || (isSummary && Duration.ZERO.equals(given.stagger()))) {
            return type.isBatch() ? null : none;
        }
        return isSummary ? none.withStagger(given.stagger()).withMaxParallel(given.maxParallel()) : given;
    }

    /** Once the groups have inherited it, Nomad keeps two fields of a job's own block, and zeros for the rest. */
    static UpdateStrategy summary(Job job) {
        UpdateStrategy update = job.update();
        if (update == null) {
            return ZEROS;
        }
        // A stagger of zero would read as no block at all.
        UpdateStrategy kept = Defaults.fill(
                update.stagger().isZero() ? Defaults.empty(UpdateStrategy.class) : update, Stage.CANONICAL);
        return ZEROS.withStagger(kept.stagger()).withMaxParallel(update.maxParallel());
    }
}
