package dev.caravan.cluster;

import java.time.Duration;

/** What this server has lately heard from the others, which Ratis keeps to itself. Safe for any thread. */
final class Tidings {
    private volatile long leaderHeardAt = System.nanoTime();
    private volatile long votedIn = -1;

    void heardLeader() {
        leaderHeardAt = System.nanoTime();
    }

    Duration sinceLeaderWasHeard() {
        return Duration.ofNanos(System.nanoTime() - leaderHeardAt);
    }

    void voted(long term) {
        votedIn = term;
    }

    boolean hasVotedIn(long term) {
        return votedIn == term;
    }
}
