package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Volume;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.state.State;
import java.util.Collection;
import java.util.function.Predicate;

/** The host volumes of a group, as far as they depend on the allocation's index or on what else uses them. */
final class VolumeDemand {
    private static final String SOLE_WRITER = "single-node-single-writer";

    private static final String READER_ONLY = "single-node-reader-only";

    private final State state;
    private final String namespace;
    private final Collection<Volume> volumes;

    VolumeDemand(State state, Job job, TaskGroup group) {
        this.state = state;
        namespace = job.namespace();
        volumes = group.volumes().values();
    }

    boolean dependsOnIndex() {
        return !volumes.isEmpty() && volumes.stream().anyMatch(Volume::perAlloc);
    }

    /**
     * @param ownHere how many of the group are on the node, with those of the plan at hand
     * @param released whether the plan at hand stops an allocation
     */
    boolean isMetOn(NodeProfile node, int index, int ownHere, Predicate<Allocation> released) {
        for (Volume volume : volumes) {
            NodeProfile.HostVolume offered = node.hostVolumes().get(volume.sourceFor(index));
            if (offered == null || (offered.readOnly() && !volume.readOnly())) return false;
            if (offered.id() == null) continue;
            DynamicVolume dynamic = state.volumes().get(offered.id());
            if (dynamic == null || !dynamic.namespace().equals(namespace) || !suits(dynamic, volume)) return false;
            boolean alone = modeOf(volume, dynamic).equals(SOLE_WRITER);
            boolean taken = (alone && ownHere > 0 && !volume.perAlloc())
                    || state.allocationsOn(node.id()).stream()
                            .filter(other -> other.isLive() && !released.test(other) && dynamic.isMountedBy(other))
                            .anyMatch(other -> alone || holdsAlone(other, dynamic));
            if (taken) return false;
        }
        return true;
    }

    private static boolean suits(DynamicVolume dynamic, Volume volume) {
        if (modeOf(volume, dynamic).equals(READER_ONLY) && !volume.readOnly()) return false;
        return volume.accessMode().isEmpty()
                || dynamic.requestedCapabilities().contains(DynamicVolume.Capability.of(volume));
    }

    private static boolean holdsAlone(Allocation user, DynamicVolume dynamic) {
        return user.group().volumes().values().stream()
                .anyMatch(volume -> volume.sourceFor(user.index()).equals(dynamic.name())
                        && modeOf(volume, dynamic).equals(SOLE_WRITER));
    }

    /** A group that names no access mode gets the first that the volume offers and that suits its use. */
    private static String modeOf(Volume volume, DynamicVolume dynamic) {
        if (!volume.accessMode().isEmpty()) return volume.accessMode();
        return dynamic.requestedCapabilities().stream()
                .map(DynamicVolume.Capability::accessMode)
                .filter(mode -> volume.readOnly() || !mode.equals(READER_ONLY))
                .findFirst()
                .orElse(READER_ONLY);
    }
}
