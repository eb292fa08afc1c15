package dev.caravan.state;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Volume;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.volume.VolumeClaim;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Claims are not stored. The latest allocation of each copy of a group holds its sticky volumes, also once it has ended,
 * until it is collected or an operator releases it.
 */
public final class VolumeClaims {
    private VolumeClaims() {}

    /** The allocations of a group that hold its copies to their nodes, by their index. */
    public static Map<Integer, Allocation> holders(State state, JobKey job, TaskGroup group) {
        StoredJob stored = state.jobs().get(job);
        if (stored == null || group.volumes().values().stream().noneMatch(Volume::sticky)) return Map.of();
        Map<Integer, Allocation> latest = new TreeMap<>();
        for (Allocation each : state.allocationsOf(job)) {
            if (each.taskGroup().equals(group.name())
                    && each.spec().createIndex() == stored.spec().createIndex()) latest.put(each.index(), each);
        }
        latest.values().removeIf(each -> each.lineage().volumesReleased() || !usesSticky(each));
        return latest;
    }

    public static Stream<VolumeClaim> all(State state) {
        return state.jobs()
                .all()
                .flatMap(stored -> stored.job().taskGroups().stream()
                        .flatMap(group -> holders(state, stored.key(), group).values().stream()))
                .flatMap(holder -> of(holder, state));
    }

    private static boolean usesSticky(Allocation allocation) {
        return allocation.group().volumes().values().stream().anyMatch(Volume::sticky);
    }

    private static Stream<VolumeClaim> of(Allocation holder, State state) {
        return holder.group().volumes().values().stream()
                .filter(Volume::sticky)
                .map(volume -> volume.sourceFor(holder.index()))
                .map(name -> new VolumeClaim(
                        Id.hashOf(holder.jobKey() + " " + holder.taskGroup() + " " + holder.index() + " " + name),
                        holder.job().namespace(),
                        holder.job().id(),
                        holder.taskGroup(),
                        holder.id(),
                        idOf(name, state.nodes().get(holder.nodeId())),
                        name,
                        holder.origin().createIndex(),
                        holder.modifyIndex()));
    }

    private static @Nullable Id idOf(String volume, @Nullable Node node) {
        NodeProfile.HostVolume found =
                node == null ? null : node.profile().hostVolumes().get(volume);
        return found == null ? null : found.id();
    }
}
