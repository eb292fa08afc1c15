package dev.caravan.node.allocation;

import dev.caravan.linux.Signal;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Volume;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.service.ServicePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What keeps a task from running on this node at all: what Caravan cannot do yet, and what the operator forbids. */
final class Obstacles {
    private Obstacles() {}

    static List<String> of(TaskGroup group, Task task, NodeConfig config) {
        var unsupported = new ArrayList<String>();

        if (group.volumes().values().stream().anyMatch(volume -> volume.typeKind() == Volume.Type.CSI))
            unsupported.add("CSI volumes");

        if (task.csiPluginConfig() != null) unsupported.add("csi_plugin");
        if (task.schedule() != null) unsupported.add("schedule");
        if (!task.resources().devices().isEmpty()) unsupported.add("device");

        var obstacles = new ArrayList<String>();
        if (!unsupported.isEmpty())
            obstacles.add("Caravan does not support " + String.join(", ", unsupported) + " yet");
        Stream.concat(group.services().stream(), task.services().stream())
                .forEach(service -> ServicePlan.obstacle(service, group).ifPresent(obstacles::add));
        if (!task.killSignal().isEmpty() && Signal.named(task.killSignal()).isEmpty()) {
            obstacles.add("kill_signal \"" + task.killSignal() + "\" is not a signal");
        }
        if (config.listOption("user.checked_drivers", "exec,qemu,java").contains(task.driver())
                && config.listOption("user.denylist", "root,Administrator").contains(task.user())) {
            obstacles.add("running as user \"" + task.user() + "\" is disallowed");
        }
        return obstacles;
    }
}
