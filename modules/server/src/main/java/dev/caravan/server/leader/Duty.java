package dev.caravan.server.leader;

import dev.caravan.state.Changes;
import dev.caravan.state.State;
import java.time.Instant;

/** Something that the leader does unasked, as the state changes or time passes. It is made anew for each term. */
interface Duty {
    /** Notes a command. It must not propose another. */
    void follow(State state, Changes changes);

    /** Proposes what is due, and says when more will be, or {@link Instant#MAX}. It is called often, so idling is cheap. */
    Instant run(Leader leader, Instant now);

    static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
