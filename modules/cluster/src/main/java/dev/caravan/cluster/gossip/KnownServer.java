package dev.caravan.cluster.gossip;

import java.time.Duration;

/**
 * A server of any region, as this one sees it.
 *
 * @param silence how long ago anyone last heard from it
 */
public record KnownServer(Advertisement about, Status status, Duration silence) {
    public enum Status {
        ALIVE,
        FAILED,
        LEFT
    }

    public boolean isAlive() {
        return status == Status.ALIVE;
    }
}
