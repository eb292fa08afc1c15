package dev.caravan.model.deployment;

import dev.caravan.model.Id;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a deployment has got with one group.
 *
 * @param progressDeadline zero means that the first unhealthy allocation fails the deployment
 * @param requireProgressBy null until the first allocation is placed
 */
@RecordBuilder
public record DeploymentGroup(
        boolean autoRevert,
        boolean autoPromote,
        Duration progressDeadline,
        @Nullable Instant requireProgressBy,
        boolean promoted,
        List<Id> placedCanaries,
        int desiredCanaries,
        int desiredTotal,
        int placedAllocs,
        int healthyAllocs,
        int unhealthyAllocs)
        implements DeploymentGroupBuilder.With {

    public boolean awaitsPromotion() {
        return desiredCanaries > 0 && !promoted;
    }

    /** This group with a whole progress deadline ahead of it. */
    public DeploymentGroup progressedAt(Instant now) {
        return progressDeadline.isZero() ? this : withRequireProgressBy(now.plus(progressDeadline));
    }
}
