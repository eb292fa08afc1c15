package dev.caravan.model.cluster;

import java.time.Instant;
import java.util.List;

/**
 * The leader's view of its region's servers.
 *
 * @param failureTolerance how many more voters could fail without costing the quorum
 */
public record AutopilotHealth(
        boolean healthy, int failureTolerance, String leader, List<String> voters, List<Server> servers) {
    /** @param stableSince when {@code healthy} last changed */
    public record Server(
            String id,
            String name,
            String address,
            String serfStatus,
            String version,
            boolean leader,
            String lastContact,
            long lastTerm,
            long lastIndex,
            boolean healthy,
            boolean voter,
            Instant stableSince) {}
}
