package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.schema.Assignable;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.ReplacesAllocation;
import dev.caravan.model.schema.Required;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One process, container or virtual machine, and what it needs.
 *
 * @param config read by the driver
 * @param leader when this task ends, the group's other tasks are stopped
 * @param killTimeout how long the task has to exit after {@code kill_signal}
 * @param shutdownDelay the pause between removing the task's services and signalling it
 * @param identity with no name, or the name {@code default}, the identity that opens the cluster's own API
 * @param scalingPolicies labelled {@code cpu} or {@code mem}
 */
@RecordBuilder
public record Task(
        @Label @Required @ReplacesAllocation String name,
        @Required @ReplacesAllocation String driver,
        @ReplacesAllocation String user,
        @ReplacesAllocation Map<String, Object> config,
        @Assignable @ReplacesAllocation Map<String, String> env,
        @Assignable @ReplacesAllocation Map<String, String> meta,
        @Default(Default.BLOCK) @ReplacesAllocation Resources resources,
        List<Constraint> constraints,
        List<Affinity> affinities,
        @Nullable Lifecycle lifecycle,
        boolean leader,
        @Hcl("restart") RestartPolicy restartPolicy,
        @Default("5s") Duration killTimeout,
        String killSignal,
        @Default(value = "0s", at = Stage.PARSED) Duration shutdownDelay,
        @Hcl("logs") @Default(Default.BLOCK) LogConfig logConfig,
        List<Service> services,
        @ReplacesAllocation List<Template> templates,
        @ReplacesAllocation List<Artifact> artifacts,
        @ReplacesAllocation List<VolumeMount> volumeMounts,
        @Nullable DispatchPayload dispatchPayload,
        @ReplacesAllocation Identity identity,
        @ReplacesAllocation List<Identity> identities,
        @ReplacesAllocation List<Secret> secrets,
        @ReplacesAllocation @Nullable Vault vault,
        @ReplacesAllocation @Nullable Consul consul,

        @Json("CSIPluginConfig") @Hcl("csi_plugin") @ReplacesAllocation @Nullable
        CsiPlugin csiPluginConfig,

        List<Action> actions,
        List<Scaling> scalingPolicies,
        @Nullable Schedule schedule,
        String kind)
        implements TaskBuilder.With {
    /** The default identity, and then the named ones. */
    public Stream<Identity> allIdentities() {
        return Stream.concat(Stream.of(identity), identities.stream());
    }
}
