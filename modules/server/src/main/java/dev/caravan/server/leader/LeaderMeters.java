package dev.caravan.server.leader;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.metrics.Meters;
import dev.caravan.model.metrics.Series;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.Command;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.NodeCommand;
import dev.caravan.state.command.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Times the leader's work, under the names that Nomad has for the same steps. */
record LeaderMeters(Meters meters) {
    private static final Series PLAN_EVALUATE = Series.named("nomad.plan.evaluate");
    private static final Series PLAN_SUBMIT = Series.named("nomad.plan.submit");
    private static final Map<Class<?>, Series> BY_COMMAND = Map.of(
            Plan.class, PLAN_EVALUATE,
            JobCommand.RegisterJob.class, Series.named("nomad.fsm.register_job"),
            JobCommand.DeregisterJob.class, Series.named("nomad.fsm.deregister_job"),
            NodeCommand.RegisterNode.class, Series.named("nomad.fsm.register_node"),
            NodeCommand.PurgeNode.class, Series.named("nomad.fsm.deregister_node"),
            NodeCommand.MarkNodeDown.class, Series.named("nomad.fsm.node_status_update"),
            NodeCommand.DrainNode.class, Series.named("nomad.fsm.node_drain_update"),
            NodeCommand.SetNodeEligibility.class, Series.named("nomad.fsm.node_eligibility_update"),
            AllocationCommand.ReportAllocations.class, Series.named("nomad.fsm.alloc_client_update"),
            AllocationCommand.DrainAllocations.class, Series.named("nomad.fsm.alloc_update_desired_transition"));

    void applied(Command command, Duration taken) {
        Series series = BY_COMMAND.get(command.getClass());
        if (series != null) meters.time(series, taken);
    }

    void submitted(Duration taken) {
        meters.time(PLAN_SUBMIT, taken);
    }

    /** @param job null if it has been purged */
    void evaluated(Evaluation evaluation, @Nullable StoredJob job, Instant started, Instant ended) {
        String type = WireNames.of(evaluation.type());
        meters.time(Series.named("nomad.worker.invoke_scheduler." + type), Duration.between(started, ended));
        // A blocked evaluation has waited for room, not for the scheduler.
        if (evaluation.status() != Evaluation.Status.PENDING) return;
        // Children count under their parent, or every launch would start three series.
        String name = job == null || job.job().parentId().isEmpty()
                ? evaluation.jobId()
                : job.job().parentId();
        Map<String, String> labels = Map.of(
                "job",
                name,
                "namespace",
                evaluation.namespace(),
                "eval_type",
                type,
                "triggered_by",
                WireNames.of(evaluation.triggeredBy()));
        Instant due = Objects.requireNonNullElse(evaluation.waitUntil(), evaluation.createTime());
        meters.time(new Series("nomad.broker.wait_time", labels), Duration.between(due, started));
        meters.time(new Series("nomad.broker.process_time", labels), Duration.between(started, ended));
        meters.time(new Series("nomad.broker.response_time", labels), Duration.between(due, ended));
    }
}
