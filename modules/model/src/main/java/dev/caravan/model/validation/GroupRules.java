package dev.caravan.model.validation;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.job.Volume;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A group, its network and its volumes. */
final class GroupRules {
    private GroupRules() {}

    static void check(JobType type, TaskGroup group, JobValidator.Settings settings, Place place) {
        place.errorIf(group.name().contains("\0"), "name", "the name contains a null character");
        place.errorIf(
                type == JobType.SYSTEM && group.count() > 1,
                "count",
                "count cannot exceed 1 in a system job, which runs once on each node");
        PlacementRules.check(type, group.constraints(), group.affinities(), group.spreads(), place);
        PolicyRules.check(type, group, place);
        checkRunLimit(type, group.maxRunDuration(), place);
        checkNetworks(group, place);
        place.each("volumes", group.volumes(), (volume, at) -> check(type, group, volume, at));
        place.in("scaling", group.scaling(), (scaling, at) -> check(type, group, scaling, at));
        ServiceRules.check(group, place);
        ConnectRules.check(group, place);
        place.errorIf(group.tasks().isEmpty(), "", "missing tasks: a group needs at least one");
        place.errorIf(
                !group.tasks().isEmpty() && group.tasks().stream().allMatch(task -> task.lifecycle() != null),
                "",
                "a group needs a main task, and every task here has a lifecycle block");
        place.distinct("tasks", group.tasks(), Task::name, "name");
        place.errorIf(group.tasks().stream().filter(Task::leader).count() > 1, "", "only one task can be the leader");
        place.each("tasks", group.tasks(), (task, at) -> TaskRules.check(type, group, task, settings, at));
    }

    private static void checkRunLimit(JobType type, @Nullable Duration limit, Place place) {
        if (limit == null) return;
        place.errorIf(!type.isBatch(), "maxRunDuration", "only batch and sysbatch jobs can have a max_run_duration");
        place.errorIf(limit.isZero(), "maxRunDuration", "max_run_duration must be greater than zero");
    }

    /** Ports in the deprecated network of a task share their labels and numbers with the group's. */
    private static void checkNetworks(TaskGroup group, Place place) {
        Set<String> taken = new HashSet<>();
        place.each("networks", group.networks(), (network, at) -> {
            at.warnIf(requireNonNullElse(network.mbits(), 0) > 0, "mbits", "mbits is deprecated and has no effect");
            at.in("cni", network.cni(), GroupRules::check);
            checkPorts(network, taken, at);
        });
        place.each(
                "tasks",
                group.tasks(),
                (task, inTask) -> inTask.in("resources", task.resources(), (resources, at) -> {
                    Set<String> takenHere = new HashSet<>(taken);
                    at.each("networks", resources.networks(), (network, inNetwork) -> {
                        inNetwork.warn("", "a task's network is deprecated; move the block to the group");
                        checkPorts(network, takenHere, inNetwork);
                    });
                }));
    }

    private static void check(Network.Cni cni, Place place) {
        cni.args()
                .forEach((key, value) -> place.errorIf(
                        (key + value).contains(";"), "args", "CNI argument " + key + " cannot contain \";\""));
    }

    private static void checkPorts(Network network, Set<String> taken, Place place) {
        BiConsumer<Port, Place> check = (port, at) -> {
            at.errorIf(!taken.add("label " + port.label()), "", "duplicate: this port label is already in use");
            at.errorIf(
                    port.value() > 0 && !taken.add("number " + port.value() + " " + port.hostNetwork()),
                    "value",
                    "static port " + port.value() + " is already reserved by another port of the group");
            at.errorIf(
                    port.ignoreCollision() && !network.usesHostNetwork(),
                    "ignoreCollision",
                    "ignore_collision needs the network mode \"host\"");
        };
        place.each("reservedPorts", network.reservedPorts(), check);
        place.each("dynamicPorts", network.dynamicPorts(), check);
    }

    private static void check(JobType type, TaskGroup group, Volume volume, Place place) {
        if (volume.perAlloc()) {
            UpdateStrategy update = group.update();
            place.errorIf(type.isSystem(), "perAlloc", "a system or sysbatch job's volume cannot be per_alloc");
            place.errorIf(update != null && update.canary() > 0, "perAlloc", "per_alloc cannot be used with canaries");
            place.errorIf(volume.sticky(), "perAlloc", "a volume cannot be both per_alloc and sticky");
        }
        String access = volume.accessMode();
        if (volume.type().equals("host")) {
            place.errorIf(
                    access.startsWith("multi-node"), "accessMode", "a host volume's access mode cannot be " + access);
            place.errorIf(volume.mountOptions() != null, "mountOptions", "a host volume cannot have mount options");
        } else if (volume.type().equals("csi")) {
            place.errorIf(access.isEmpty(), "accessMode", "a CSI volume needs an access mode (access_mode)");
            place.errorIf(
                    volume.attachmentMode().isEmpty(),
                    "attachmentMode",
                    "a CSI volume needs an attachment mode (attachment_mode)");
            place.errorIf(
                    access.endsWith("reader-only") && !volume.readOnly(),
                    "readOnly",
                    access + " needs read_only = true");
            boolean oneUser = access.equals("single-node-writer") || access.equals("single-node-reader-only");
            place.errorIf(
                    oneUser && group.count() > 1 && !volume.perAlloc(),
                    "accessMode",
                    access + " allows only one allocation, unless the volume is per_alloc");
        }
    }

    private static void check(JobType type, TaskGroup group, Scaling scaling, Place place) {
        place.errorIf(type == JobType.SYSTEM, "", "system jobs cannot have a scaling block");
        place.errorIf(!scaling.type().equals("horizontal"), "type", "a group's scaling type must be \"horizontal\"");
        place.errorIf(scaling.max() < 0, "max", "missing max");
        if (scaling.max() >= 0) {
            checkBounds(scaling, place);
            place.errorIf(
                    group.count() < scaling.min() || group.count() > scaling.max(),
                    "",
                    "the group's count of %d must be between the minimum of %d and the maximum of %d"
                            .formatted(group.count(), scaling.min(), scaling.max()));
        }
    }

    static void checkBounds(Scaling scaling, Place place) {
        place.errorIf(scaling.max() >= 0 && scaling.max() < scaling.min(), "max", "max cannot be less than min");
    }
}
