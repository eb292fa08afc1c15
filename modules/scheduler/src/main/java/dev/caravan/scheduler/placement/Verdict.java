package dev.caravan.scheduler.placement;

import dev.caravan.model.node.Node;
import java.util.List;

/**
 * What keeps one more allocation of a group off a node.
 *
 * @param obstacles in the order in which the scheduler meets them; none if it fits
 */
public record Verdict(Node node, List<Obstacle> obstacles) {
    /**
     * @param found what the node has instead
     * @param remedy a change that would lift it
     * @param effort how large that is: for a resource, the share of the need that is missing
     */
    public record Obstacle(String rule, String needed, String found, String remedy, double effort) {}

    public double effort() {
        return obstacles.stream().mapToDouble(Obstacle::effort).sum();
    }
}
