package dev.caravan.server.simulation;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Prerequisite;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.Prerequisites;
import dev.caravan.state.State;

/** What gangs, job order, surges and quotas promise after every command. */
final class PlacingInvariants {
    static final String QUOTA = "q";

    private PlacingInvariants() {}

    static void check(State before, Applied step) {
        State state = step.state();
        for (Change<Allocation> change : step.changes().allocations()) {
            Allocation each = change.latest();
            if (change.before() == null) {
                placementIsAllowed(before, step, each);
            } else if (each.intent().surge() && !change.before().intent().surge()) {
                surgeKeepsItsPace(state, each);
            }
        }
        for (Change<StoredJob> change : step.changes().jobs()) {
            StoredJob old = change.before();
            StoredJob now = change.after();
            if (old == null
                    || now == null
                    || !old.isWaiting()
                    || now.hold() != null
                    || !old.spec().isSameVersionAs(now.spec())) continue;
            for (Prerequisite awaited : old.hold().awaited())
                Expect.that(
                        Prerequisites.lacking(before, Namespace.DEFAULT, awaited)
                                .isEmpty(),
                        "a job is let go only when its wait is over",
                        awaited);
        }
    }

    private static void placementIsAllowed(State before, Applied step, Allocation placed) {
        State state = step.state();
        StoredJob stored = state.jobs().at(placed.jobKey());
        boolean isCurrent = placed.spec().isSameVersionAs(stored.spec());
        Expect.that(stored.hold() == null || !isCurrent, "a version that is held is not placed", placed);
        if (isCurrent && stored.job().isGang()) {
            Expect.that(
                    step.changes().evaluations().stream()
                            .allMatch(each -> each.latest().status() != Evaluation.Status.BLOCKED),
                    "a gang is placed whole or not at all",
                    placed);
        }
        Expect.that(
                memoryUsed(state) <= Math.max(memoryLimit(state), memoryUsed(before)),
                "no plan takes usage past the quota",
                placed);
    }

    private static void surgeKeepsItsPace(State state, Allocation begun) {
        long extra = state.allocationsOf(begun.jobKey()).stream()
                .filter(each -> each.taskGroup().equals(begun.taskGroup())
                        && each.intent().surge())
                .filter(each -> !each.clientStatus().hasEnded() && !each.isUnknown())
                .count();
        TaskGroup group = state.jobs()
                .at(begun.jobKey())
                .inForceFor(begun.spec())
                .job()
                .group(begun.taskGroup())
                .orElseThrow();
        Expect.that(extra <= group.migrate().surge(), "no more copies are extra than surge allows", begun);
    }

    /** Of the default namespace, the only one in a run. */
    static long memoryLimit(State state) {
        String quota = state.namespaces().at(Namespace.DEFAULT).quota();
        long limit = quota.isEmpty()
                ? 0
                : state.quotas()
                        .at(quota)
                        .limits()
                        .getFirst()
                        .resources()
                        .amounts()
                        .memoryMb();
        return limit == 0 ? Long.MAX_VALUE : limit;
    }

    static long memoryUsed(State state) {
        return state.allocations()
                .all()
                .filter(Allocation::isLive)
                .mapToLong(each -> memoryOf(each.group()))
                .sum();
    }

    static long memoryOf(TaskGroup group) {
        return group.tasks().stream()
                .mapToLong(task -> task.resources().memoryMb())
                .sum();
    }
}
