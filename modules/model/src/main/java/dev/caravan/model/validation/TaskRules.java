package dev.caravan.model.validation;

import dev.caravan.model.job.Action;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Secret;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import java.util.List;
import java.util.regex.Pattern;

/** A task, its resources and its credentials. */
final class TaskRules {
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-zA-Z0-9_-]{1,128}");
    private static final Pattern SECRET_NAME = Pattern.compile("\\w{1,128}");

    private TaskRules() {}

    static void check(JobType type, TaskGroup group, Task task, JobValidator.Settings settings, Place place) {
        checkName(task.name(), place);
        PlacementRules.checkWithinGroup(type, task.constraints(), task.affinities(), place);
        place.in("resources", task.resources(), (resources, at) -> check(resources, settings, at));
        checkAgainstGroup(group, task, place);
        FileRules.check(task, place);
        place.distinct("actions", task.actions(), Action::name, "name");
        place.each("actions", task.actions(), (action, at) -> checkPlainName(action.name(), at));
        place.each("scalingPolicies", task.scalingPolicies(), GroupRules::checkBounds);
        place.in("identity", task.identity(), TaskRules::check);
        place.each("identities", task.identities(), TaskRules::check);
        place.distinct("secrets", task.secrets(), Secret::name, "name");
        place.each("secrets", task.secrets(), (secret, at) -> check(task, secret, at));
        place.in("vault", task.vault(), (vault, at) -> {
            at.errorIf(vault.changeMode().equals("script"), "changeMode", "change_mode cannot be \"script\" here");
            at.warnIf(!vault.policies().isEmpty(), "policies", "policies is deprecated and ignored; use a role");
        });
    }

    /** The name is that of a folder beside {@code alloc}. */
    private static void checkName(String name, Place place) {
        place.errorIf(name.contains("/") || name.contains("\\"), "name", "a task's name cannot include slashes");
        place.errorIf(name.contains("\0"), "name", "the name contains a null character");
        place.errorIf(
                List.of("alloc", ".", "..").contains(name), "name", "a task cannot be named " + Place.quote(name));
    }

    private static void checkPlainName(String name, Place place) {
        place.errorIf(
                !PLAIN_NAME.matcher(name).matches(),
                "name",
                "invalid name: use 1 to 128 letters, digits, dashes and underscores");
    }

    private static void checkAgainstGroup(TaskGroup group, Task task, Place place) {
        long logMb = (long) task.logConfig().maxFiles() * task.logConfig().maxFileSizeMb();
        place.errorIf(
                logMb >= group.ephemeralDisk().sizeMb(),
                "logConfig",
                "log storage (" + logMb + " MB) must be less than the group's ephemeral_disk ("
                        + group.ephemeralDisk().sizeMb() + " MB)");
        place.warnIf(task.logConfig().enabled() != null, "logConfig.enabled", "logs.enabled is ignored; use disabled");
        UpdateStrategy update = group.update();
        if (update != null
                && update.maxParallel() > 0
                && update.progressDeadline().isPositive()) {
            place.errorIf(
                    task.killTimeout().compareTo(update.progressDeadline()) > 0,
                    "killTimeout",
                    PolicyRules.named("kill_timeout", task.killTimeout()) + " cannot be longer than the group's "
                            + PolicyRules.named("progress_deadline", update.progressDeadline()));
        }
        place.each(
                "volumeMounts",
                task.volumeMounts(),
                (mount, at) -> at.errorIf(
                        !mount.volume().isEmpty() && !group.volumes().containsKey(mount.volume()),
                        "volume",
                        "undefined volume " + Place.quote(mount.volume()) + "; the group has "
                                + group.volumes().keySet()));
    }

    private static void check(Resources resources, JobValidator.Settings settings, Place place) {
        int memory = resources.memoryMb();
        place.errorIf(
                resources.cpu() < (resources.cores() > 0 ? 0 : 1),
                "cpu",
                "cpu must be at least the minimum of 1, but is " + resources.cpu());
        place.errorIf(resources.cpu() > 0 && resources.cores() > 0, "cores", "ask for cpu or cores, not both");
        place.errorIf(
                resources.memoryMaxMb() > 0 && resources.memoryMaxMb() < memory,
                "memoryMaxMb",
                "memory_max (" + resources.memoryMaxMb() + ") cannot be less than memory (" + memory + ")");
        place.errorIf(
                resources.secretsMb() > memory,
                "secretsMb",
                "secrets (" + resources.secretsMb() + ") cannot be more than memory (" + memory + ")");
        place.warnIf(
                resources.memoryMaxMb() != 0 && !settings.memoryOversubscription(),
                "memoryMaxMb",
                "memory oversubscription is not enabled in the scheduler's configuration, so memory_max is ignored");
        place.warnIf(resources.iops() != 0, "iops", "iops is deprecated and has no effect");
        place.warnIf(resources.diskMb() != 0, "diskMb", "disk is deprecated and ignored; use ephemeral_disk");
        place.each(
                "devices",
                resources.devices(),
                (device, at) -> PlacementRules.checkWithinGroup(
                        JobType.SERVICE, device.constraints(), device.affinities(), at));
    }

    private static void check(Identity identity, Place place) {
        checkPlainName(identity.name(), place);
        boolean signals = identity.changeMode().equals("signal");
        place.errorIf(identity.changeMode().equals("script"), "changeMode", "change_mode cannot be \"script\" here");
        place.errorIf(
                signals == identity.changeSignal().isEmpty(),
                "changeSignal",
                "change_signal and change_mode = \"signal\" go together");
        place.errorIf(!identity.filepath().isEmpty() && !identity.file(), "filepath", "filepath needs file = true");
        FileRules.checkInside(identity.filepath(), "filepath", "filepath", place);
        if (identity.isDefault()) {
            place.errorIf(identity.ttl().isPositive(), "ttl", "the default identity cannot have a ttl");
            return;
        }
        warnOfWeakness(identity, place);
        place.warnIf(
                identity.env()
                        && identity.ttl().isPositive()
                        && !identity.changeMode().equals("restart"),
                "env",
                "without change_mode = \"restart\", the task's environment keeps a token that expires");
    }

    static void warnOfWeakness(Identity identity, Place place) {
        place.warnIf(identity.audience().isEmpty(), "", "an identity without an audience (aud) is insecure");
        place.warnIf(identity.audience().size() > 1, "audience", "an identity is more secure with one audience");
        place.warnIf(identity.ttl().isZero(), "", "an identity without an expiration (ttl) is insecure");
    }

    private static void check(Task task, Secret secret, Place place) {
        place.errorIf(
                !SECRET_NAME.matcher(secret.name()).matches(),
                "name",
                "invalid name: use 1 to 128 letters, digits and underscores");
        place.errorIf(
                secret.provider().equals("vault") && task.vault() == null,
                "provider",
                "the provider \"vault\" needs a vault block");
        place.errorIf(
                secret.provider().equals("vault")
                        && !List.of("kv_v1", "kv_v2")
                                .contains(String.valueOf(secret.config().getOrDefault("engine", "kv_v2"))),
                "config",
                "engine must be \"kv_v1\" or \"kv_v2\"");
        place.errorIf(secret.usesPlugin() && !secret.config().isEmpty(), "config", "a plugin takes env, not config");
        place.errorIf(!secret.usesPlugin() && !secret.env().isEmpty(), "env", "only a plugin takes env; use config");
    }
}
