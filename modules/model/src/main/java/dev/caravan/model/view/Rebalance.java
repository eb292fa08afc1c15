package dev.caravan.model.view;

import dev.caravan.model.Id;
import java.util.List;

/** The moves that bring a job's allocations to where its spreads and affinities want them. */
public record Rebalance(List<Move> moves) {
    public record Options(boolean dryRun) {}

    public record Move(Id allocId, String name, Id fromNodeId, String fromNodeName, Id toNodeId, String toNodeName) {}
}
