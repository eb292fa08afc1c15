package dev.caravan.server.simulation;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.reconcile.Seats;
import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.State;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What must never happen twice, which the state alone cannot show once it has collected its garbage. */
final class History {
    private final Set<List<Object>> finishedWork = new HashSet<>();
    private final Set<List<Object>> launches = new HashSet<>();

    void check(State before, Applied step) {
        for (Change<Allocation> change : step.changes().allocations()) {
            Allocation each = change.latest();
            if (!each.job().jobType().isBatch()) continue;
            List<Object> work =
                    List.of(each.spec().jobModifyIndex(), each.jobKey(), each.taskGroup(), Invariants.seatOf(each));
            if (change.before() == null)
                Expect.that(!finishedWork.contains(work), "finished batch work is not run again", each);
            if (each.clientStatus() == ClientStatus.COMPLETE && Seats.isHeldBy(each, each.spec()))
                finishedWork.add(work);
        }
        for (Change<StoredJob> change : step.changes().jobs()) {
            if (change.before() == null || change.after() == null) continue;
            Instant time = change.after().lastLaunch();
            if (Objects.equals(time, change.before().lastLaunch())) continue;
            Expect.that(Rest.LAUNCH_TIMES.contains(time), "a launch keeps to its schedule", time);
            Expect.that(
                    launches.add(List.of(change.after().spec().createIndex(), time)),
                    "no time is launched twice",
                    time);
        }
    }
}
