package dev.caravan.model.view;

import dev.caravan.model.Id;
import dev.caravan.model.codec.Vestigial;
import dev.caravan.model.node.Node;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests and replies under {@code /v1/node} and {@code /v1/client}. */
public final class NodeBodies {
    private NodeBodies() {}

    /** @param drainSpec null ends the drain */
    public record Drain(@Nullable DrainSpec drainSpec, boolean markEligible, Map<String, String> meta) {}

    /** @param deadline zero or null for none, and negative to stop everything at once */
    public record DrainSpec(@Nullable Duration deadline, boolean ignoreSystemJobs) {}

    public record Eligibility(Node.@Nullable Eligibility eligibility) {}

    @Vestigial(
            numbers = {"LastContact", "Features", "HeartbeatTTL"},
            texts = "NextToken",
            flags = "KnownLeader")
    public record Updated(List<Id> evalIds, long evalCreateIndex, long nodeModifyIndex, long index) {}

    /** @param meta a null value unsets its key */
    public record MetaChange(String nodeId, Map<String, @Nullable String> meta) {}

    public record Restart(String taskName, boolean allTasks) {}

    public record Signal(String task, String signal) {}
}
