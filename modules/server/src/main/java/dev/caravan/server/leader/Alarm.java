package dev.caravan.server.leader;

import java.time.Duration;
import java.time.Instant;

/** When a duty next looks at its work: at first, soon after a change though no more often than its pace, and at deadlines. */
final class Alarm {
    private final Duration pace;
    private Instant last = Instant.MIN;
    private Instant next = Instant.MIN;

    Alarm(Duration pace) {
        this.pace = pace;
    }

    void ringSoon() {
        ringBy(last.plus(pace));
    }

    void ringBy(Instant deadline) {
        next = Duty.earlier(next, deadline);
    }

    /**
     * Whether it is time to look, and if so, no deadline is left. It also rings when the clock was set back, since the
     * pace would otherwise hold the duty up for as long as the jump.
     */
    boolean rings(Instant now) {
        if (now.isBefore(next) && !now.isBefore(last)) return false;
        last = now;
        next = Instant.MAX;
        return true;
    }

    Instant next() {
        return next;
    }
}
