package dev.caravan.model.validation;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Durations;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Disconnect;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.MigrateStrategy;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.job.RestartPolicy;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import java.time.Duration;

/** How a group is updated, migrated, restarted, rescheduled and disconnected. */
final class PolicyRules {
    private static final Duration MIN_RESTART_INTERVAL = Duration.ofSeconds(5);
    private static final Duration MIN_RESCHEDULE_DELAY = Duration.ofSeconds(5);
    private static final Duration MIN_RESCHEDULE_INTERVAL = Duration.ofSeconds(15);

    private PolicyRules() {}

    static void check(JobType type, TaskGroup group, Place place) {
        String job = "a " + WireNames.of(type) + " job";
        place.in("update", group.update(), (update, at) -> {
            at.errorIf(type.isBatch(), "", job + " cannot have an update block");
            check(update, at);
            at.warnIf(
                    group.count() > 1 && update.maxParallel() > group.count(),
                    "maxParallel",
                    "max_parallel is greater than the group's count (%d > %d), so all allocations may be replaced at once"
                            .formatted(update.maxParallel(), group.count()));
        });
        place.in("migrate", group.migrate(), (migrate, at) -> {
            at.errorIf(type != JobType.SERVICE, "", job + " cannot have a migrate block");
            check(migrate, at);
        });
        place.in("reschedulePolicy", group.reschedulePolicy(), (reschedule, at) -> {
            at.errorIf(type.isSystem(), "", job + " cannot have a reschedule block");
            if (reschedule.enabled() && !type.isSystem()) {
                check(reschedule, at);
            }
        });
        place.in("restartPolicy", group.restartPolicy(), PolicyRules::check);
        place.in("disconnect", group.disconnect(), (disconnect, at) -> check(type, disconnect, at));
        warnIfSet(
                group.stopAfterClientDisconnect() != null, "stopAfterClientDisconnect", "stop_on_client_after", place);
        warnIfSet(group.maxClientDisconnect() != null, "maxClientDisconnect", "lost_after", place);
        warnIfSet(group.preventRescheduleOnLost(), "preventRescheduleOnLost", "replace", place);
    }

    private static void warnIfSet(boolean set, String component, String successor, Place place) {
        place.warnIf(set, component, "a deprecated field is ignored; use " + successor + " in a disconnect block");
    }

    private static void check(UpdateStrategy update, Place place) {
        place.errorIf(update.stagger().isZero(), "stagger", "stagger must be greater than zero");
        place.errorIf(
                update.autoPromote() && update.canary() == 0, "autoPromote", "auto_promote needs at least one canary");
        place.errorIf(
                update.minHealthyTime().compareTo(update.healthyDeadline()) >= 0,
                "minHealthyTime",
                named("min_healthy_time", update.minHealthyTime()) + " must be less than "
                        + named("healthy_deadline", update.healthyDeadline()));
        place.errorIf(
                !update.progressDeadline().isZero()
                        && update.healthyDeadline().compareTo(update.progressDeadline()) >= 0,
                "progressDeadline",
                named("healthy_deadline", update.healthyDeadline()) + " must be less than "
                        + named("progress_deadline", update.progressDeadline()));
    }

    private static void check(MigrateStrategy migrate, Place place) {
        place.errorIf(migrate.healthCheck().equals("manual"), "healthCheck", "health_check cannot be \"manual\" here");
        place.errorIf(
                migrate.minHealthyTime().compareTo(migrate.healthyDeadline()) > 0,
                "minHealthyTime",
                named("min_healthy_time", migrate.minHealthyTime()) + " cannot be more than "
                        + named("healthy_deadline", migrate.healthyDeadline()));
    }

    private static void check(RestartPolicy restart, Place place) {
        atLeast(MIN_RESTART_INTERVAL, restart.interval(), "interval", place);
        place.warnIf(restart.attempts() < 0, "attempts", "a negative number of attempts counts as 0, not as unlimited");
        place.errorIf(
                restart.attempts() == 0 && restart.mode().equals("delay"),
                "mode",
                "mode \"delay\" with 0 attempts is ambiguous; use mode \"fail\" to never restart");
        place.errorIf(
                restart.delay().multipliedBy(restart.attempts()).compareTo(restart.interval()) > 0,
                "attempts",
                restart.attempts() + " attempts with a " + named("delay", restart.delay()) + " do not fit in the "
                        + named("interval", restart.interval()));
    }

    private static void check(ReschedulePolicy policy, Place place) {
        atLeast(MIN_RESCHEDULE_DELAY, policy.delay(), "delay", place);
        place.errorIf(
                policy.unlimited() && policy.attempts() > 0,
                "attempts",
                "attempts = " + policy.attempts()
                        + " with unlimited = true is ambiguous; set one of them to 0 or false");
        place.errorIf(
                !policy.delayFunction().equals("constant") && policy.maxDelay().compareTo(policy.delay()) < 0,
                "maxDelay",
                named("max_delay", policy.maxDelay()) + " cannot be less than " + named("delay", policy.delay()));
        if (!policy.unlimited()) {
            atLeast(MIN_RESCHEDULE_INTERVAL, policy.interval(), "interval", place);
            Duration needed = timeForAllAttempts(policy);
            place.errorIf(
                    needed.compareTo(policy.interval()) > 0,
                    "interval",
                    policy.attempts() + " attempts do not fit in the " + named("interval", policy.interval())
                            + "; make it at least " + Durations.format(needed));
        }
    }

    /** A growing delay starts after the first attempt. */
    private static Duration timeForAllAttempts(ReschedulePolicy policy) {
        if (policy.delayFunction().equals("constant") || !policy.delay().isPositive()) {
            return policy.delay().multipliedBy(policy.attempts());
        }
        boolean fibonacci = policy.delayFunction().equals("fibonacci");
        Duration total = Duration.ZERO;
        Duration previous = Duration.ZERO;
        Duration delay = policy.delay();
        int waits = policy.attempts() - 1;
        for (; waits > 0 && delay.compareTo(policy.maxDelay()) < 0; waits--) {
            total = total.plus(delay);
            Duration next = delay.plus(fibonacci ? previous : delay);
            previous = delay;
            delay = next;
        }
        return total.plus(policy.maxDelay().multipliedBy(waits));
    }

    private static void check(JobType type, Disconnect disconnect, Place place) {
        boolean stops = requireNonNullElse(disconnect.stopOnClientAfter(), Duration.ZERO)
                .isPositive();
        place.errorIf(
                stops && disconnect.lostAfter().isPositive(),
                "stopOnClientAfter",
                "use lost_after or stop_on_client_after, not both");
        place.errorIf(
                stops && type.isSystem(), "stopOnClientAfter", "only service and batch jobs take stop_on_client_after");
    }

    static void atLeast(Duration minimum, Duration actual, String component, Place place) {
        place.errorIf(
                actual.compareTo(minimum) < 0,
                component,
                named(component, actual) + " cannot be less than " + Durations.format(minimum));
    }

    static String named(String name, Duration duration) {
        return name + " (" + Durations.format(duration) + ")";
    }
}
