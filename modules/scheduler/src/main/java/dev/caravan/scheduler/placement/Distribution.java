package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Spread;
import dev.caravan.model.job.SpreadTarget;
import dev.caravan.model.node.NodeProfile;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/**
 * How a group's allocations lie over the values of one node property, and how welcome one more is at each value. Spread
 * blocks and {@code distinct_property} constraints are both of this kind.
 */
final class Distribution {
    static final double FORBIDDEN = Double.NEGATIVE_INFINITY;

    /** Lower than any sum of weights, so that such a node is used only when no other is left. */
    private static final double LAST_RESORT = -1e9;

    private static final String OTHERS = "*";

    /** The allocations at one value. */
    static final class Cell {
        private final IntToDoubleFunction welcomeAt;
        int count;

        Cell(IntToDoubleFunction welcomeAt) {
            this.welcomeAt = welcomeAt;
        }

        /** In the unit of an affinity's weight. */
        double welcome() {
            return welcomeAt.applyAsDouble(count);
        }
    }

    private final String property;
    private final Function<String, Cell> newCell;
    private final Map<String, Cell> cells = new HashMap<>();
    private final Cell withoutValue;

    private Distribution(String property, Function<String, Cell> newCell, double welcomeWithoutValue) {
        this.property = property;
        this.newCell = newCell;
        withoutValue = new Cell(_ -> welcomeWithoutValue);
    }

    static Distribution of(Spread spread, int groupCount) {
        int weight = spread.weight();
        if (spread.spreadTarget().isEmpty()) {
            return new Distribution(spread.attribute(), _ -> new Cell(count -> -(double) weight * count), LAST_RESORT);
        }
        Map<String, Cell> targets = new HashMap<>();
        int rest = 100;
        for (SpreadTarget target : spread.spreadTarget()) {
            targets.put(target.value(), towards(target.percent() / 100.0 * groupCount, weight));
            rest -= target.percent();
        }
        Cell others = targets.getOrDefault(OTHERS, towards(rest / 100.0 * groupCount, weight));
        return new Distribution(spread.attribute(), value -> targets.getOrDefault(value, others), LAST_RESORT);
    }

    private static Cell towards(double desired, int weight) {
        return new Cell(count -> desired <= 0 ? LAST_RESORT / 2 - count : weight * (desired - count) / desired);
    }

    static Distribution atMost(int limit, String property) {
        return new Distribution(property, _ -> new Cell(count -> count < limit ? 0 : FORBIDDEN), FORBIDDEN);
    }

    Cell cellOf(NodeProfile node) {
        String value = NodeRule.valueOf(property, node);
        return value == null ? withoutValue : cells.computeIfAbsent(value, newCell);
    }
}
