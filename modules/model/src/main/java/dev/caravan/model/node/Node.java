package dev.caravan.model.node;

import dev.caravan.model.Id;
import dev.caravan.model.codec.Computed;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.Vestigial;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A machine as the servers know it.
 *
 * @param statusUpdatedAt in Unix seconds
 * @param events the latest few, oldest first
 */
@RecordBuilder
@Vestigial(
        numbers = {"LastAllocUpdateIndex", "LastMissedHeartbeatIndex"},
        texts = {"CgroupParent", "ComputedClass", "IdentitySigningKeyID"},
        flags = "GCVolumesOnNodeGC",
        nulls = {"CSIControllerPlugins", "CSINodePlugins"})
public record Node(
        @Inline NodeProfile profile,
        Status status,
        String statusDescription,
        long statusUpdatedAt,
        Eligibility schedulingEligibility,
        @Nullable DrainStrategy drainStrategy,
        @Nullable LastDrain lastDrain,
        List<Event> events,
        long createIndex,
        long modifyIndex)
        implements NodeBuilder.With {

    public enum Status {
        INITIALIZING,
        READY,
        DOWN,
        DISCONNECTED
    }

    public enum Eligibility {
        ELIGIBLE,
        INELIGIBLE
    }

    public record Event(
            String message, String subsystem, Map<String, String> details, Instant timestamp, long createIndex) {}

    public Id id() {
        return profile.id();
    }

    /** Who the node is to other programs; null if none knows it. */
    @Computed
    public @Nullable Map<String, String> links() {
        String inConsul = profile.attributes().get("unique.consul.name");
        return inConsul == null
                ? null
                : Map.of("consul", profile.attributes().get("consul.datacenter") + "." + inConsul);
    }

    @Computed
    public boolean drain() {
        return drainStrategy != null;
    }

    /** Always empty, but Nomad's clients expect the field. */
    @Computed
    public String secretId() {
        return "";
    }

    public boolean takesNewWork() {
        return status == Status.READY && schedulingEligibility == Eligibility.ELIGIBLE;
    }
}
