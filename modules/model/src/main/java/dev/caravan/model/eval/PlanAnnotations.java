package dev.caravan.model.eval;

import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.Vestigial;
import java.util.Map;

/** What the scheduler set out to do, by group. */
@Vestigial(nulls = "PreemptedAllocs")
public record PlanAnnotations(@Json("DesiredTGUpdates") Map<String, GroupUpdates> groups) {
    public record GroupUpdates(
            int ignore,
            int place,
            int migrate,
            int stop,
            int inPlaceUpdate,
            int destructiveUpdate,
            int canary,
            int preemptions,
            int disconnect,
            int reconnect,
            int rescheduleNow,
            int rescheduleLater) {}
}
