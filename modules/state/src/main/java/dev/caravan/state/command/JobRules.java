package dev.caravan.state.command;

import dev.caravan.model.Bytes;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.ParameterizedJob;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Template;
import dev.caravan.model.validation.Problem;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Feature;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The checks on a job that depend on the cluster, and so cannot be made when it is validated. */
public final class JobRules {
    private static final int MAX_PAYLOAD_BYTES = 16 * 1024;

    private JobRules() {}

    static void check(State state, Job job) {
        requireFeatures(state, job);
        List<Problem> lacking = lacking(state, job);
        if (!lacking.isEmpty()) throw Refusal.invalid(lacking.getFirst().message());
        state.namespaces().at(job.namespace()).objectionTo(job).ifPresent(objection -> {
            throw Refusal.invalid(objection);
        });
        Holds.refuseCycle(state, job);
        StoredJob old = state.jobs().get(job.key());
        if (old != null) {
            checkUpdate(old.job(), job);
        } else if (job.dispatched()) {
            throw Refusal.invalid("job can't be submitted with 'Dispatched' set");
        }
    }

    /** Its namespace and its node pool, where they do not exist. */
    public static List<Problem> lacking(State state, Job job) {
        List<Problem> problems = new ArrayList<>();
        if (state.namespaces().get(job.namespace()) == null)
            problems.add(new Problem(
                    "namespace", "job \"%s\" is in nonexistent namespace \"%s\"".formatted(job.id(), job.namespace())));
        if (state.nodePools().get(job.nodePool()) == null)
            problems.add(new Problem(
                    "nodePool", "job \"%s\" is in nonexistent node pool \"%s\"".formatted(job.id(), job.nodePool())));
        return problems;
    }

    /** An older server would drop these fields, and come to another state. */
    private static void requireFeatures(State state, Job job) {
        ParameterizedJob dispatches = job.parameterizedJob();
        if ((dispatches != null && (dispatches.maxRunning() != null || dispatches.keepRuns() != null))
                || (job.periodic() != null && job.periodic().keepRuns() != null)) Feature.BATCH_LIMITS.requireIn(state);
        if (job.gang() != null || !job.after().isEmpty()) Feature.PLACEMENT_RULES.requireIn(state);
        for (TaskGroup group : job.taskGroups()) {
            if (group.migrate() != null && group.migrate().surge() != null) Feature.PLACEMENT_RULES.requireIn(state);
            if (group.maxRunDuration() != null) Feature.BATCH_LIMITS.requireIn(state);
            for (Task task : group.tasks()) {
                if (task.templates().stream().anyMatch(Template::restartsInTurn))
                    Feature.RESTART_TURNS.requireIn(state);
            }
        }
    }

    private static void checkUpdate(Job old, Job job) {
        if (old.jobType() != job.jobType()) {
            throw Refusal.invalid("cannot update job from type \"%s\" to \"%s\"".formatted(old.type(), job.type()));
        }
        keepKind(old.isPeriodic(), job.isPeriodic(), "periodic");
        keepKind(old.isParameterized(), job.isParameterized(), "parameterized");
        if (old.dispatched() != job.dispatched()
                || !old.parentId().equals(job.parentId())
                || !old.dispatchIdempotencyToken().equals(job.dispatchIdempotencyToken())) {
            throw Refusal.invalid("the fields Dispatched, ParentID and DispatchIdempotencyToken are read-only");
        }
    }

    private static void keepKind(boolean was, boolean is, String kind) {
        if (was == is) return;
        throw Refusal.invalid(
                "cannot update %s job to being %s".formatted(was ? kind : "non-" + kind, is ? kind : "non-" + kind));
    }

    static void checkScaling(State state, Job job, TaskGroup group, int count) {
        if (count < 0) throw Refusal.invalid("scaling action count can't be negative");
        if (job.jobType().isSystem() && count > 1) {
            throw Refusal.invalid("jobs of type \"%s\" can only be scaled between 0 and 1".formatted(job.type()));
        }
        Scaling policy = group.scaling();
        if (policy != null && count < policy.min()) {
            throw Refusal.invalid(
                    "group count was less than scaling policy minimum: %d < %d".formatted(count, policy.min()));
        }
        if (policy != null && count > policy.max()) {
            throw Refusal.invalid(
                    "group count was greater than scaling policy maximum: %d > %d".formatted(count, policy.max()));
        }
        if (state.latestDeployment(job.key()).filter(Deployment::isActive).isPresent()) {
            throw Refusal.invalid("job scaling blocked due to active deployment");
        }
    }

    static void checkTotalCount(List<TaskGroup> groups, int maxCount) {
        long total = groups.stream().mapToLong(TaskGroup::count).sum();
        if (maxCount == 0 || total <= maxCount) return;
        throw Refusal.invalid(
                "total count was greater than configured job_max_count: %d > %d".formatted(total, maxCount));
    }

    static void checkDispatch(Job parent, Map<String, String> meta, Bytes payload) {
        ParameterizedJob takes = parent.parameterizedJob();
        if (takes == null || !parent.isParameterized()) {
            throw Refusal.invalid("Specified job \"%s\" is not a parameterized job".formatted(parent.id()));
        }
        if (parent.stop()) throw Refusal.invalid("Specified job \"%s\" is stopped".formatted(parent.id()));
        if (payload.isEmpty() && takes.payloadKind() == ParameterizedJob.Payload.REQUIRED) {
            throw Refusal.invalid("Payload is not provided but required by parameterized job");
        }
        if (!payload.isEmpty() && takes.payloadKind() == ParameterizedJob.Payload.FORBIDDEN) {
            throw Refusal.invalid("Payload provided but forbidden by parameterized job");
        }
        if (payload.size() > MAX_PAYLOAD_BYTES) {
            throw Refusal.invalid("Payload exceeds maximum size; %d > %d".formatted(payload.size(), MAX_PAYLOAD_BYTES));
        }
        List<String> unknown = meta.keySet().stream()
                .filter(key -> !takes.metaRequired().contains(key)
                        && !takes.metaOptional().contains(key))
                .toList();
        if (!unknown.isEmpty())
            throw Refusal.invalid("Dispatch request included unpermitted metadata keys: " + unknown);
        List<String> missing = takes.metaRequired().stream()
                .filter(key -> !meta.containsKey(key))
                .toList();
        if (!missing.isEmpty()) throw Refusal.invalid("Dispatch did not provide required meta keys: " + missing);
    }
}
