package dev.caravan.server.simulation;

import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.State;
import java.util.List;
import java.util.function.Function;

/** Prints what each command changed, for whoever looks into a seed. */
final class Trace {
    private Trace() {}

    static void print(State before, Applied step) {
        Changes changes = step.changes();
        System.out.printf("%d %s%n", step.state().index(), changes.eventType());
        print(
                changes.nodes(),
                each -> "node %s %s %s drain=%s"
                        .formatted(each.profile().name(), each.status(), each.schedulingEligibility(), each.drain()));
        print(
                changes.jobs(),
                each -> "job %s v%d %s stop=%s %s"
                        .formatted(
                                each.job().id(),
                                each.spec().version(),
                                each.status(),
                                each.job().stop(),
                                each.job().taskGroups().stream()
                                        .map(group -> group.name() + "=" + group.count())
                                        .toList()));
        print(
                changes.evaluations(),
                each -> "evaluation %s %s %s %s"
                        .formatted(each.jobKey().id(), each.triggeredBy(), each.status(), each.queuedAllocations()));
        print(
                changes.deployments(),
                each -> "deployment %s v%d %s %s"
                        .formatted(each.jobId(), each.jobVersion(), each.status(), each.statusDescription()));
        print(
                changes.allocations(),
                each -> Expect.describe(each) + " " + each.intent().description());
    }

    private static <V> void print(List<Change<V>> changes, Function<V, String> text) {
        for (Change<V> change : changes) {
            String sign = change.before() == null ? "+" : change.after() == null ? "-" : " ";
            System.out.printf("  %s %s%n", sign, text.apply(change.latest()));
        }
    }
}
