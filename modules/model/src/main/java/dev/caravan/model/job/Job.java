package dev.caravan.model.job;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Bytes;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.Glob;
import dev.caravan.model.JobKey;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.Shared;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.schema.Assignable;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.DiffName;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.NotInHcl;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.ReplacesAllocation;
import dev.caravan.model.schema.Required;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What to run, as the user declared it. Its status, version and indexes are kept outside.
 *
 * @param id names the job in its namespace; an {@code id} attribute overrides it
 * @param name shown to people; the block's label unless set
 * @param datacenters where the job may run; {@code *} matches any run of characters
 * @param priority orders evaluations and decides preemption; the server sets the upper limit
 * @param update inherited by each group, field by field
 * @param reschedule inherited by each group, field by field
 * @param migrate inherited by each group, field by field
 * @param gang places all the allocations that the job lacks in one plan, or none of them
 * @param after holds the job back until other jobs are complete or healthy
 */
@Shared
@RecordBuilder
public record Job(
        @Label @Required String id,
        String name,
        @Default("global") String region,
        @Default("default") String namespace,
        @Default("service") @OneOf(JobType.class) String type,
        @Default("50") Integer priority,
        @Default("false") Boolean allAtOnce,
        @Default(value = "*", at = Stage.ADMITTED) List<String> datacenters,
        @Default(value = "default", at = Stage.ADMITTED) String nodePool,
        List<Constraint> constraints,
        List<Affinity> affinities,
        List<Spread> spreads,
        @Hcl("group") List<TaskGroup> taskGroups,
        UpdateStrategy update,
        @OmitEmpty @Nullable ReschedulePolicy reschedule,
        @OmitEmpty @Nullable MigrateStrategy migrate,
        @Nullable Multiregion multiregion,
        @Nullable Periodic periodic,
        @Hcl("parameterized") @Nullable ParameterizedJob parameterizedJob,
        @Assignable @ReplacesAllocation Map<String, String> meta,
        @Json("UI") @Nullable Ui ui,
        @OmitEmpty @Nullable Boolean gang,
        @OmitEmpty @Hcl("after") @DiffName("After") List<Prerequisite> after,
        @NotInHcl @Default("false") Boolean stop,
        @NotInHcl String parentId,
        @NotInHcl boolean dispatched,
        @NotInHcl String dispatchIdempotencyToken,
        @NotInHcl Bytes payload,
        @NotInHcl String consulNamespace,
        @NotInHcl String vaultNamespace)
        implements JobBuilder.With {

    public JobKey key() {
        return new JobKey(namespace, id);
    }

    public JobType jobType() {
        return WireNames.require(JobType.class, type);
    }

    public Optional<TaskGroup> group(String groupName) {
        for (TaskGroup group : taskGroups) {
            if (group.name().equals(groupName)) {
                return Optional.of(group);
            }
        }
        return Optional.empty();
    }

    public boolean isGang() {
        return Boolean.TRUE.equals(gang);
    }

    /** Whether this job has a schedule on which it launches children, even a disabled one. */
    public boolean isPeriodic() {
        return periodic != null;
    }

    /** Whether this job only serves to dispatch children. Those keep the block, but run. */
    public boolean isParameterized() {
        return parameterizedJob != null && !dispatched;
    }

    /** Runs nothing itself, and only launches child jobs. */
    public boolean isTemplate() {
        return isPeriodic() || isParameterized();
    }

    /** A job that is parameterized as well leaves the schedule to its dispatched children. */
    public boolean launchesOnSchedule() {
        return periodic != null && periodic.enabled() && !stop && !isParameterized();
    }

    /** Whether its node pool and datacenters take in a node. */
    public boolean mayRunIn(NodeProfile node) {
        return NodePool.includes(nodePool, node) && Glob.matchesAny(datacenters, node.datacenter());
    }

    /** The metadata that a task sees: its own, over its group's, over the job's. */
    public Map<String, String> metaOf(TaskGroup group, Task task) {
        Map<String, String> merged = new HashMap<>(meta);
        merged.putAll(group.meta());
        merged.putAll(task.meta());
        return FrozenMap.copyOf(merged);
    }

    /** The ID by which identities and policies know it: its parent's, if it was dispatched or launched periodically. */
    public String familyId() {
        return parentId.isEmpty() ? id : parentId;
    }

    /** Of the job that dispatched or launched it. */
    public JobKey parentKey() {
        return new JobKey(namespace, parentId);
    }

    /** How many of its finished children are spared by garbage collection. */
    public int runsToKeep() {
        if (parameterizedJob != null && !dispatched) return requireNonNullElse(parameterizedJob.keepRuns(), 0);
        return periodic == null ? 0 : requireNonNullElse(periodic.keepRuns(), 0);
    }
}
