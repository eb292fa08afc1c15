package dev.caravan.node.allocation;

import dev.caravan.drivers.Mount;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.Volume;
import dev.caravan.model.job.VolumeMount;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.node.environment.Environment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the host's folders for a task's {@code volume_mount} blocks. */
final class VolumeMounts {
    private VolumeMounts() {}

    /**
     * A mount is read-only if the node, the group or the task says so.
     *
     * @throws IllegalArgumentException naming a volume that the group or the node lacks
     */
    static List<Mount> of(Allocation allocation, Task task, Environment environment) {
        var mounts = new ArrayList<Mount>();
        for (VolumeMount mount : task.volumeMounts()) {
            String name = environment.fill(mount.volume());
            Volume volume = allocation.group().volumes().get(name);
            if (volume == null) throw new IllegalArgumentException("the group has no volume \"" + name + "\"");
            String source = volume.sourceFor(allocation.index());
            NodeProfile.HostVolume folder = environment.node().hostVolumes().get(source);
            if (folder == null) throw new IllegalArgumentException("this node has no host volume \"" + source + "\"");
            mounts.add(new Mount(
                    Path.of(folder.path()),
                    environment.fill(mount.destination()),
                    folder.readOnly() || volume.readOnly() || mount.readOnly(),
                    propagation(mount),
                    mount.selinuxLabel()));
        }
        return mounts;
    }

    private static Mount.Propagation propagation(VolumeMount mount) {
        return switch (mount.propagationMode()) {
            case "host-to-task" -> Mount.Propagation.HOST_TO_TASK;
            case "bidirectional" -> Mount.Propagation.BIDIRECTIONAL;
            default -> Mount.Propagation.PRIVATE;
        };
    }
}
