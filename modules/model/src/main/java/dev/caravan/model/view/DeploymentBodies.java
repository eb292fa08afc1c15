package dev.caravan.model.view;

import dev.caravan.model.Id;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The requests and replies under {@code /v1/deployment}. */
public final class DeploymentBodies {
    private DeploymentBodies() {}

    public record Pause(boolean pause) {}

    public record Promote(boolean all, List<String> groups) {}

    public record Health(List<Id> healthyAllocationIds, List<Id> unhealthyAllocationIds) {}

    public record Updated(
            @Nullable Id evalId,
            long evalCreateIndex,
            long deploymentModifyIndex,
            @Nullable Long revertedJobVersion,
            long index) {}
}
