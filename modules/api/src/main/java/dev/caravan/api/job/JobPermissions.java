package dev.caravan.api.job;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Capability;
import dev.caravan.acl.ClusterRight;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Volume;
import dev.caravan.model.namespace.Namespace;

/** What a job's contents ask of whoever submits it, beyond the right to submit in its namespace. */
final class JobPermissions {
    private JobPermissions() {}

    static boolean maySubmit(Acl acl, Job job, boolean overridesPolicy) {
        String namespace = namespaceOf(job);
        if (overridesPolicy && !acl.allows(namespace, Capability.SENTINEL_OVERRIDE)) return false;
        for (TaskGroup group : job.taskGroups()) {
            if (!group.volumes().values().stream().allMatch(volume -> mayMount(acl, namespace, group, volume)))
                return false;
            boolean hasPlugin = group.tasks().stream().anyMatch(task -> task.csiPluginConfig() != null);
            if (hasPlugin && !acl.allows(namespace, Capability.CSI_REGISTER_PLUGIN)) return false;
        }
        return true;
    }

    static String namespaceOf(Job job) {
        return job.namespace().isEmpty() ? Namespace.DEFAULT : job.namespace();
    }

    private static boolean mayMount(Acl acl, String namespace, TaskGroup group, Volume volume) {
        if (volume.type().equals("csi"))
            return acl.allows(namespace, Capability.CSI_MOUNT_VOLUME) && acl.allows(ClusterRight.PLUGIN_READ);
        // Propagation lets a task change the host's mounts, even through a volume that it can only read.
        boolean propagates = group.tasks().stream()
                .flatMap(task -> task.volumeMounts().stream())
                .anyMatch(mount -> "bidirectional".equals(mount.propagationMode()));
        return acl.allowsMount(volume.source(), volume.readOnly() && !propagates);
    }
}
