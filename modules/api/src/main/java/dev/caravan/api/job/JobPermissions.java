package dev.caravan.api.job;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Capability;
import dev.caravan.acl.ClusterRight;
import dev.caravan.api.http.Request;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Volume;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.server.Server;
import dev.caravan.server.job.Jobs;

/** What a job's contents ask of whoever submits it, beyond the right to submit in its namespace. */
final class JobPermissions {
    private JobPermissions() {}

    static boolean mayUseWhatItNames(Acl acl, Job job) {
        String namespace = namespaceOf(job);

        for (TaskGroup group : job.taskGroups()) {
            if (!group.volumes().values().stream().allMatch(volume -> mayMount(acl, namespace, group, volume)))
                return false;
            boolean hasPlugin = group.tasks().stream().anyMatch(task -> task.csiPluginConfig() != null);
            if (hasPlugin && !acl.allows(namespace, Capability.CSI_REGISTER_PLUGIN)) return false;
        }
        return true;
    }

    /** An operator who has closed the cluster to new work can still submit some. */
    static Jobs jobsFor(Request request, Server server) {
        return new Jobs(server, server.acls().areOn() && request.acl().isManagement());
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
