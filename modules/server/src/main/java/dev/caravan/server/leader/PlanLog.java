package dev.caravan.server.leader;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.command.Plan;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a monitor what a plan did: in sum at the debug level, and for each allocation at the trace level. */
final class PlanLog {
    private static final Logger LOG = LoggerFactory.getLogger(PlanLog.class);

    private PlanLog() {}

    static void write(Plan plan, Applied applied) {
        if (!LOG.isDebugEnabled()) return;
        plan.outcome()
                .annotations()
                .groups()
                .forEach((group, updates) -> LOG.debug(
                        "planned job {}: group={} place={} stop={} migrate={} in_place={} destructive={} canary={} reschedule_later={} ignore={}",
                        plan.job(),
                        group,
                        updates.place(),
                        updates.stop(),
                        updates.migrate(),
                        updates.inPlaceUpdate(),
                        updates.destructiveUpdate(),
                        updates.canary(),
                        updates.rescheduleLater(),
                        updates.ignore()));
        plan.outcome()
                .failures()
                .forEach((group, why) -> LOG.debug(
                        "found no node for job {}: group={} queued={} nodes_evaluated={} filtered={} exhausted={}",
                        plan.job(),
                        group,
                        plan.outcome().queued().get(group),
                        why.nodesEvaluated(),
                        why.constraintFiltered(),
                        why.dimensionExhausted()));
        if (!LOG.isTraceEnabled()) return;
        for (Change<Allocation> change : applied.changes().allocations()) {
            Allocation before = change.before();
            Allocation after = change.latest();
            if (before == null)
                LOG.trace(
                        "placed {}: alloc_id={} node_id={} score={}",
                        after.name(),
                        after.id(),
                        after.nodeId(),
                        after.score());
            else if (before.isLive() && !after.isLive())
                LOG.trace(
                        "stopped {}: alloc_id={} reason=\"{}\"",
                        after.name(),
                        after.id(),
                        after.intent().description());
        }
    }
}
