package dev.caravan.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One server's view of the log. Indexes count Raft's entries, each of which may hold many commands.
 *
 * @param role "Leader", "Follower", "Candidate" or "Shutdown"
 * @param members in the order of their IDs; none until the server is part of a cluster
 * @param lastContact how long ago a leader was last heard, which on the leader is zero
 * @param snapshotIndex the last entry in the latest snapshot, or 0
 */
public record LogStatus(
        String selfId,
        String role,
        Optional<Member> leader,
        List<Member> members,
        Duration lastContact,
        long term,
        long lastIndex,
        long commitIndex,
        long appliedIndex,
        long snapshotIndex) {

    public boolean leads() {
        return leader.filter(member -> member.id().equals(selfId)).isPresent();
    }

    public Optional<Member> member(String id) {
        return members.stream().filter(member -> member.id().equals(id)).findFirst();
    }

    public List<Member> voters() {
        return members.stream().filter(Member::voter).toList();
    }
}
