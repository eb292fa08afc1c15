package dev.caravan.cluster.gossip;

import java.util.Comparator;

/**
 * The latest news of one server, as it is passed on.
 *
 * @param incarnation rises with each start of the server, and when it contradicts a rumor of its own leaving
 * @param beat rises with each round in which it lives
 * @param ageMillis how old the beat is, so that the news of a dead server does not revive it for whoever hears it late
 */
record Rumor(Advertisement about, long incarnation, long beat, Presence presence, long ageMillis) {
    /** Of two rumors with the same beat, the later of these holds. */
    enum Presence {
        PRESENT,
        LEFT,
        FORGOTTEN
    }

    private static final Comparator<Rumor> NEWEST_LAST = Comparator.comparingLong(Rumor::incarnation)
            .thenComparingLong(Rumor::beat)
            .thenComparing(Rumor::presence);

    boolean supersedes(Rumor other) {
        return NEWEST_LAST.compare(this, other) > 0;
    }

    Rumor with(Presence changed) {
        return new Rumor(about, incarnation, beat, changed, ageMillis);
    }

    Rumor aged(long millis) {
        return new Rumor(about, incarnation, beat, presence, millis);
    }
}
