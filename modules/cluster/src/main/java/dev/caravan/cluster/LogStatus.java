package dev.caravan.cluster;

import java.util.List;
import java.util.Optional;

/**
 * One server's view of the log. Indexes count Raft's entries, each of which may hold many commands.
 *
 * @param role "Leader", "Follower", "Candidate" or "Shutdown"
 * @param snapshotIndex the last entry in the latest snapshot, or 0
 */
public record LogStatus(
        Member self,
        String role,
        Optional<Member> leader,
        List<Member> members,
        long term,
        long lastIndex,
        long commitIndex,
        long appliedIndex,
        long snapshotIndex) {}
