package dev.caravan.model.validation;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Prerequisite;
import dev.caravan.model.job.TaskGroup;
import java.time.Duration;

/** What a job's {@code after} blocks, its {@code gang} and its groups' {@code surge} rule out. */
final class OrderRules {
    private OrderRules() {}

    static void check(Job job, JobType type, Place place) {
        place.distinct("after", job.after(), Prerequisite::job, "job");
        place.each("after", job.after(), (prerequisite, at) -> {
            at.errorIf(prerequisite.job().equals(job.id()), "", "a job cannot come after itself, which is a cycle");
            at.errorIf(
                    Duration.ZERO.equals(prerequisite.timeout()),
                    "timeout",
                    "timeout must be greater than zero; leave it out to wait for ever");
        });
        place.errorIf(job.isGang() && type.isSystem(), "gang", "only service and batch jobs can be gangs");
        place.each("taskGroups", job.taskGroups(), (group, at) -> {
            at.in(
                    "update",
                    group.update(),
                    (update, in) -> in.errorIf(
                            job.isGang() && update.canary() > 0,
                            "canary",
                            "a gang is updated all at once, so it cannot have canaries"));
            at.in(
                    "migrate",
                    group.migrate(),
                    (migrate, in) -> in.errorIf(
                            migrate.surges() && handsDataOn(group),
                            "surge",
                            "surge runs two copies at once, so it cannot go with a sticky or migrating disk, or a sticky or per_alloc volume"));
        });
    }

    private static boolean handsDataOn(TaskGroup group) {
        return group.ephemeralDisk().sticky()
                || group.ephemeralDisk().migrate()
                || group.volumes().values().stream().anyMatch(volume -> volume.sticky() || volume.perAlloc());
    }
}
