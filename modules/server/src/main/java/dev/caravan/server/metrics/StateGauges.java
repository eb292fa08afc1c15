package dev.caravan.server.metrics;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.metrics.Gauges;
import dev.caravan.model.metrics.JobLabels;
import dev.caravan.model.node.Node;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.State;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The leader's figures about jobs, evaluations and nodes, read off a state with no help from the leader's thread. */
public final class StateGauges {
    private final State state;
    private final Instant now;
    private final Gauges gauges;
    private final Map<JobType, Integer> ready = new EnumMap<>(JobType.class);
    private int behindAnother;
    private int delayed;
    private int blocked;
    private int overQuota;

    private StateGauges(State state, Instant now, Gauges gauges) {
        this.state = state;
        this.now = now;
        this.gauges = gauges;
    }

    /** @param withDispatched whether dispatched jobs have summaries, of which there may be very many */
    public static void read(State state, Instant now, boolean withDispatched, Gauges gauges) {
        StateGauges reader = new StateGauges(state, now, gauges);
        reader.jobs(withDispatched);
        reader.evaluations();
        gauges.set("nomad.heartbeat.active", (double) state.nodes()
                .all()
                .filter(node -> node.status() == Node.Status.READY)
                .count());
    }

    private void jobs(boolean withDispatched) {
        Map<JobStatus, Integer> byStatus = new EnumMap<>(JobStatus.class);
        for (StoredJob stored : state.jobs().rows().values()) {
            byStatus.merge(stored.status(), 1, Integer::sum);
            if (withDispatched || !stored.job().dispatched()) summary(stored.job());
        }
        for (JobStatus status : JobStatus.values())
            gauges.set("nomad.job_status." + WireNames.of(status), byStatus.getOrDefault(status, 0));
    }

    private void summary(Job job) {
        state.summaries().at(job.key()).summary().forEach((name, group) -> {
            Map<String, String> labels = JobLabels.of(job, name);
            gauges.set("nomad.job_summary.queued", labels, group.queued());
            gauges.set("nomad.job_summary.starting", labels, group.starting());
            gauges.set("nomad.job_summary.running", labels, group.running());
            gauges.set("nomad.job_summary.complete", labels, group.complete());
            gauges.set("nomad.job_summary.failed", labels, group.failed());
            gauges.set("nomad.job_summary.lost", labels, group.lost());
            gauges.set("nomad.job_summary.unknown", labels, group.unknown());
        });
    }

    private void evaluations() {
        state.indexes().byJob().forEach((job, members) -> {
            if (members.openEvaluations() > 0) count(state.evaluationsOf(job));
        });
        gauges.set(
                "nomad.broker.total_ready",
                ready.values().stream().mapToInt(count -> count).sum());
        gauges.set("nomad.broker.total_pending", behindAnother);
        gauges.set("nomad.broker.total_waiting", delayed);
        gauges.set("nomad.blocked_evals.total_blocked", blocked);
        gauges.set("nomad.blocked_evals.total_quota_limit", overQuota);
        for (JobType type : JobType.values())
            gauges.set("nomad.broker." + WireNames.of(type) + ".ready", ready.getOrDefault(type, 0));
        // An evaluation is taken, planned and answered in one step, so none is ever out with a worker, and no plan
        // waits.
        gauges.set("nomad.broker.total_unacked", 0);
        gauges.set("nomad.plan.queue_depth", 0);
    }

    private void count(List<Evaluation> ofOneJob) {
        boolean first = true;
        for (Evaluation evaluation : ofOneJob) {
            if (!evaluation.isOpen()) continue;
            if (evaluation.status() == Evaluation.Status.BLOCKED) {
                blocked++;
                if (!evaluation.quotaLimitReached().isEmpty()) overQuota++;
                state.jobs().find(evaluation.jobKey()).ifPresent(stored -> wanted(stored.job(), evaluation));
            } else if (evaluation.waitUntil() != null && evaluation.waitUntil().isAfter(now)) {
                delayed++;
            } else if (first) {
                ready.merge(evaluation.type(), 1, Integer::sum);
                first = false;
            } else {
                behindAnother++;
            }
        }
    }

    /** What the tasks that a blocked job could not place ask for. */
    private void wanted(Job job, Evaluation evaluation) {
        double cpuMhz = 0;
        double memoryMb = 0;
        for (TaskGroup group : job.taskGroups()) {
            double queued = evaluation.queuedAllocations().getOrDefault(group.name(), 0);
            for (Task task : group.tasks()) {
                cpuMhz += queued * task.resources().cpu();
                memoryMb += queued * task.resources().memoryMb();
            }
        }
        Map<String, String> labels = Map.of("job", job.id(), "namespace", job.namespace());
        gauges.set("nomad.blocked_evals.job.cpu", labels, cpuMhz);
        gauges.set("nomad.blocked_evals.job.memory", labels, memoryMb);
    }
}
