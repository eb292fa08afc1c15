package dev.caravan.model.deployment;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.codec.Computed;
import dev.caravan.model.codec.UnixNanos;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The rollout of one version of a job. A job has at most one that is active, and it is for the current version. */
@RecordBuilder
public record Deployment(
        Id id,
        String namespace,
        String jobId,
        long jobVersion,
        long jobModifyIndex,
        long jobCreateIndex,
        Map<String, DeploymentGroup> taskGroups,
        Status status,
        String statusDescription,
        int evalPriority,
        long createIndex,
        long modifyIndex,
        @UnixNanos Instant createTime,
        @UnixNanos Instant modifyTime)
        implements DeploymentBuilder.With {

    public enum Status {
        RUNNING,
        PAUSED,
        SUCCESSFUL,
        FAILED,
        CANCELLED
    }

    @Computed
    public long jobSpecModifyIndex() {
        return jobModifyIndex;
    }

    @Computed
    public boolean isMultiregion() {
        return false;
    }

    public JobKey jobKey() {
        return new JobKey(namespace, jobId);
    }

    public boolean isActive() {
        return status == Status.RUNNING || status == Status.PAUSED;
    }

    public boolean awaitsPromotion() {
        return taskGroups.values().stream().anyMatch(DeploymentGroup::awaitsPromotion);
    }

    /** Groups without canaries have no say in this. */
    public boolean promotesItself() {
        return awaitsPromotion()
                && taskGroups.values().stream()
                        .filter(DeploymentGroup::awaitsPromotion)
                        .allMatch(DeploymentGroup::autoPromote);
    }

    /** This deployment with the status "running", and a description of what it waits for. */
    public Deployment running() {
        String description = "Deployment is running";
        if (awaitsPromotion()) {
            description += promotesItself() ? " pending automatic promotion" : " but requires manual promotion";
        }
        return with().status(Status.RUNNING).statusDescription(description).build();
    }

    public Deployment withGroup(String name, UnaryOperator<DeploymentGroup> change) {
        Map<String, DeploymentGroup> groups = new TreeMap<>(taskGroups);
        groups.computeIfPresent(name, (_, group) -> change.apply(group));
        return withTaskGroups(Collections.unmodifiableMap(groups));
    }
}
