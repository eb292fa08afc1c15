package dev.caravan.server.simulation;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.job.ParameterizedJob;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.State;
import java.util.Objects;
import java.util.stream.Stream;

/** What {@code max_running}, {@code keep_runs}, {@code max_run_duration} and {@code change_max_parallel} promise. */
final class LimitInvariants {
    /** That of every change of a template in a run. */
    static final int CHANGE_MAX_PARALLEL = 1;

    private LimitInvariants() {}

    static void check(State before, Applied step) {
        State state = step.state();
        for (Change<StoredJob> change : step.changes().jobs()) {
            StoredJob child = change.latest();
            if (child.job().parentId().isEmpty()) continue;
            if (change.after() == null) wasNotToBeKept(before, child);
            else if (!child.queued()
                    && (change.before() == null || change.before().queued())) startedInTurn(state, child);
        }
        for (Change<Allocation> change : step.changes().allocations()) {
            Allocation each = change.latest();
            if (change.before() == null)
                Expect.that(!state.jobs().at(each.jobKey()).queued(), "nothing of a queued job is placed", each);
            else if (!Objects.equals(
                            change.before().intent().restartTurn(),
                            each.intent().restartTurn())
                    && each.hasRestartTurn())
                Expect.that(
                        restartingBeside(state, each) < CHANGE_MAX_PARALLEL,
                        "restarts keep to change_max_parallel",
                        each);
        }
        for (ServiceRegistration service : state.services().rows().values())
            Expect.that(
                    !service.isPassing()
                            || !state.allocations().at(service.allocId()).isUnknown(),
                    "nothing on a disconnected node is passing",
                    service);
    }

    static void checkAtRest(State state) {
        for (StoredJob child : state.jobs().rows().values()) {
            if (child.isQueued())
                Expect.that(
                        unfinishedBeside(state, child) >= limitOf(state, child),
                        "what is queued waits for a full parent",
                        child.key());
        }
        for (Allocation each : state.allocations().rows().values()) {
            Expect.that(
                    !each.isLive() || each.group().maxRunDuration() == null, "nothing outlives max_run_duration", each);
            if (each.awaitsRestartTurn())
                Expect.that(
                        state.allocationsOf(each.jobKey()).stream().anyMatch(LimitInvariants::isUnwell),
                        "a restart waits only for a copy that is unwell",
                        each);
        }
    }

    private static void startedInTurn(State state, StoredJob child) {
        Expect.that(
                unfinishedBeside(state, child) < limitOf(state, child), "children keep to max_running", child.key());
        Expect.that(
                siblingsOf(state, child)
                        .noneMatch(other -> other.isQueued()
                                && other.spec().createIndex() < child.spec().createIndex()),
                "no child jumps the queue",
                child.key());
    }

    private static void wasNotToBeKept(State before, StoredJob child) {
        int kept = before.jobs()
                .find(child.job().parentKey())
                .map(parent -> parent.job().runsToKeep())
                .orElse(0);
        long later = siblingsOf(before, child)
                .filter(other -> other.status() == JobStatus.DEAD
                        && other.spec().createIndex() > child.spec().createIndex())
                .count();
        Expect.that(child.queued() || later >= kept, "the latest runs are kept", child.key());
    }

    private static Stream<StoredJob> siblingsOf(State state, StoredJob child) {
        return state.childrenOf(child.job().parentKey())
                .filter(other -> !other.key().equals(child.key()));
    }

    private static long unfinishedBeside(State state, StoredJob child) {
        return siblingsOf(state, child)
                .filter(other -> !other.queued() && other.status() != JobStatus.DEAD)
                .count();
    }

    private static int limitOf(State state, StoredJob child) {
        return state.jobs()
                .find(child.job().parentKey())
                .map(parent -> parent.job().parameterizedJob())
                .map(ParameterizedJob::maxRunning)
                .orElse(Integer.MAX_VALUE);
    }

    private static long restartingBeside(State state, Allocation granted) {
        return state.allocationsOf(granted.jobKey()).stream()
                .filter(each -> each.taskGroup().equals(granted.taskGroup())
                        && !each.id().equals(granted.id()))
                .filter(each -> each.isLive() && !each.isUnknown() && each.hasRestartTurn())
                .count();
    }

    private static boolean isUnwell(Allocation allocation) {
        return allocation.clientStatus() == ClientStatus.FAILED
                || (allocation.isLive() && Runner.hangs(allocation.group()));
    }
}
