package dev.caravan.model.validation;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Multiregion;
import dev.caravan.model.job.ParameterizedJob;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.periodic.CronExpression;
import dev.caravan.model.periodic.Launches;
import java.util.List;
import java.util.stream.Stream;

/** Checks an admitted job. Whether its namespace and node pool exist is for the server to add. */
public final class JobValidator {
    private static final int MAX_DESCRIPTION_LENGTH = 1000;

    /**
     * What the cluster's configuration allows.
     *
     * @param maxCount the most allocations that a job's groups may ask for together; 0 for no limit
     */
    public record Settings(int maxPriority, long maxCount, boolean memoryOversubscription) {
        /** Those of a cluster with no configuration. */
        public static final Settings DEFAULT = new Settings(100, 50_000, false);

        /** Refuses only what no cluster would take. */
        public static final Settings LOOSEST = new Settings(Short.MAX_VALUE - 1, Long.MAX_VALUE, true);
    }

    private JobValidator() {}

    public static Problems check(Job admitted, Settings settings) {
        Problems problems = new Problems();
        Place place = new Place(problems, admitted);
        DeclaredRules.check(admitted, place);
        checkNames(admitted, place);
        JobType type = WireNames.parse(JobType.class, admitted.type()).orElse(JobType.SERVICE);
        checkLimits(admitted, type, settings, place);
        PlacementRules.check(type, admitted.constraints(), admitted.affinities(), admitted.spreads(), place);
        place.in("periodic", admitted.periodic(), (periodic, at) -> check(periodic, type, at));
        place.in(
                "parameterizedJob", admitted.parameterizedJob(), (dispatch, at) -> check(dispatch, admitted, type, at));
        place.in(
                "multiregion",
                admitted.multiregion(),
                (multiregion, at) -> at.distinct("regions", multiregion.regions(), Multiregion.Region::name, "name"));
        place.errorIf(admitted.taskGroups().isEmpty(), "", "Missing job task groups: a job needs at least one group");
        place.distinct("taskGroups", admitted.taskGroups(), TaskGroup::name, "name");
        place.each("taskGroups", admitted.taskGroups(), (group, at) -> GroupRules.check(type, group, settings, at));
        OrderRules.check(admitted, type, place);
        warnOfPartialAutoPromote(admitted, place);
        NotBuilt.warn(admitted, place);
        return problems;
    }

    private static void checkNames(Job job, Place place) {
        place.errorIf(job.id().contains(" "), "id", "job ID " + Place.quote(job.id()) + " contains a space");
        place.errorIf(job.id().contains("\0"), "id", "job ID contains a null character");
        place.errorIf(job.name().contains("\0"), "name", "job name contains a null character");
        place.errorIf(job.datacenters().contains(""), "datacenters", "a datacenter's name cannot be empty");
    }

    private static void checkLimits(Job job, JobType type, Settings settings, Place place) {
        place.errorIf(
                job.priority() < 1 || job.priority() > settings.maxPriority(),
                "priority",
                "job priority must be between [1, " + settings.maxPriority() + "], but is " + job.priority());
        long total = job.taskGroups().stream().mapToLong(TaskGroup::count).sum();
        place.errorIf(
                settings.maxCount() > 0 && total > settings.maxCount(),
                "",
                "total count was greater than configured job_max_count: " + total + " > " + settings.maxCount());
        long canaries = job.taskGroups().stream()
                .flatMap(group -> Stream.ofNullable(group.update()))
                .mapToLong(UpdateStrategy::canary)
                .sum();
        place.errorIf(
                settings.maxCount() > 0 && !type.isSystem() && canaries > settings.maxCount(),
                "",
                "total canary count was greater than configured job_max_count: " + canaries + " > "
                        + settings.maxCount());
        place.in(
                "ui",
                job.ui(),
                (ui, at) -> at.errorIf(
                        ui.description().length() > MAX_DESCRIPTION_LENGTH,
                        "description",
                        "description cannot be longer than " + MAX_DESCRIPTION_LENGTH + " characters"));
    }

    private static void check(Periodic periodic, JobType type, Place place) {
        place.warnIf(!periodic.spec().isEmpty(), "spec", "cron is deprecated; use crons, which takes a list");
        if (!periodic.enabled()) {
            return;
        }
        place.errorIf(!type.isBatch(), "", "only batch and sysbatch jobs can be periodic");
        place.errorIf(periodic.expressions().isEmpty(), "", "missing crons: give at least one cron spec");
        place.errorIf(!periodic.spec().isEmpty() && !periodic.specs().isEmpty(), "spec", "use cron or crons, not both");
        place.errorIf(!periodic.specType().equals("cron"), "specType", "the only spec type is \"cron\"");
        for (String expression : periodic.expressions()) {
            attempt(() -> CronExpression.parse(expression), periodic.spec().isEmpty() ? "specs" : "spec", place);
        }
        attempt(() -> Launches.zoneOf(periodic), "timeZone", place);
    }

    private static void attempt(Runnable parse, String component, Place place) {
        try {
            parse.run();
        } catch (IllegalArgumentException e) {
            place.error(component, String.valueOf(e.getMessage()));
        }
    }

    private static void check(ParameterizedJob dispatch, Job job, JobType type, Place place) {
        place.errorIf(
                job.isPeriodic() && requireNonNullElse(dispatch.maxRunning(), 0) > 0,
                "maxRunning",
                "max_running cannot be used in a periodic job, whose dispatched children never finish");
        place.errorIf(!type.isBatch(), "", "only batch and sysbatch jobs can be parameterized");
        List<String> both = dispatch.metaRequired().stream()
                .filter(dispatch.metaOptional()::contains)
                .toList();
        place.errorIf(!both.isEmpty(), "metaOptional", "meta keys cannot be both required and optional: " + both);
    }

    private static void warnOfPartialAutoPromote(Job job, Place place) {
        long choices = job.taskGroups().stream()
                .flatMap(group -> Stream.ofNullable(group.update()))
                .filter(update -> update.canary() > 0)
                .map(UpdateStrategy::autoPromote)
                .distinct()
                .count();
        place.warnIf(choices > 1, "", "auto_promote must be true in all groups with canaries to have any effect");
    }
}
