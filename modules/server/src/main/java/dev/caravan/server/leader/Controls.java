package dev.caravan.server.leader;

import dev.caravan.model.eval.Schedulers;
import dev.caravan.model.metrics.Meters;
import java.time.InstantSource;

/** What outlasts a term, and is reached from outside the leader's thread: the schedulers' switch, and the meters. */
public final class Controls {
    private final Meters meters;
    private volatile Schedulers schedulers;

    public Controls(Schedulers schedulers, InstantSource clock) {
        this.schedulers = schedulers;
        meters = new Meters(clock);
    }

    public Meters meters() {
        return meters;
    }

    public Schedulers schedulers() {
        return schedulers;
    }

    public void setSchedulers(Schedulers changed) {
        schedulers = changed;
    }
}
