package dev.caravan.server.job;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.admission.VaultIdentities;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.eval.PlanAnnotations;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobBuilder;
import dev.caravan.model.job.Prerequisite;
import dev.caravan.model.job.Submission;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.validation.JobValidator;
import dev.caravan.model.validation.Problems;
import dev.caravan.model.validation.VaultRules;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.StoredJob;
import dev.caravan.server.Server;
import dev.caravan.server.ServerSettings;
import dev.caravan.state.Applied;
import dev.caravan.state.Prerequisites;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.JobRules;
import dev.caravan.state.command.Plan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Admits and validates jobs on the caller's thread, so that the leader's is left with only what must be decided in order.
 * Each method may throw a {@link Refusal}. Requests that bring no job need none of this, and submit their command.
 */
public final class Jobs {
    /** Far below the log's limit on an entry. */
    private static final int MAX_STORED_BYTES = 16 << 20;

    /** A job with its defaults filled in, and what is wrong with it. */
    public record Admitted(Job job, Problems problems) {}

    /**
     * @param checkIndex the job modify index that must be current, or zero if the job must be new
     * @param evalPriority zero for the job's own
     * @param preserveCounts groups that exist keep their count
     * @param preserveResources tasks that exist keep their resources
     */
    public record Options(
            @Nullable Long checkIndex, int evalPriority, boolean preserveCounts, boolean preserveResources) {
        public static final Options NONE = new Options(null, 0, false, false);
    }

    /** @param evaluation null for a job that only launches others */
    public record Registered(JobSpec spec, @Nullable Id evaluation, long index, Problems problems) {}

    /**
     * @param current what is registered now
     * @param preempted the allocations that would be evicted
     */
    public record Planned(
            @Nullable StoredJob current,
            Job job,
            Plan.Outcome outcome,
            List<Allocation> preempted,
            long index,
            Problems problems) {}

    /** @param evaluation null if an earlier dispatch with the same token made the child, or the child is periodic or queued */
    public record Dispatched(JobSpec child, @Nullable Id evaluation, int queuePosition, long index) {}

    private final Server server;
    private final ServerSettings.JobLimits limits;
    private final boolean exempt;

    public Jobs(Server server) {
        this(server, false);
    }

    /** @param exempt from {@code RejectJobRegistration}, as a management token is */
    public Jobs(Server server, boolean exempt) {
        this.exempt = exempt;
        this.server = server;
        limits = server.settings().jobs();
    }

    /** Throws nothing for a bad job: its errors are among the problems. */
    public Admitted admit(Job submitted) {
        return admit(submitted, server.consistentState());
    }

    private Admitted admit(Job submitted, State state) {
        VaultIdentities.Settings vault = server.settings().identity().vault();
        Job job = server.settings()
                .identity()
                .consul()
                .addTo(VaultIdentities.addTo(Admission.admit(fittedToCluster(submitted, state)), vault));
        boolean oversubscribes = state.schedulerSettingsFor(job.nodePool()).memoryOversubscriptionEnabled();
        Problems problems = JobValidator.check(
                job, new JobValidator.Settings(limits.maxPriority(), limits.maxCount(), oversubscribes));
        VaultRules.check(job, vault, problems);
        JobRules.lacking(state, job).forEach(problem -> problems.error(problem.path(), problem.message()));
        if (!job.region().equals(server.settings().region())) {
            problems.error(
                    "region",
                    "No path to region \"%s\": this is \"%s\""
                            .formatted(job.region(), server.settings().region()));
        }
        return new Admitted(job, problems);
    }

    private Job fittedToCluster(Job submitted, State state) {
        Job canonical = Admission.canonicalize(submitted);
        JobBuilder job = submitted.with();
        if (canonical.region().equals("global")) job.region(server.settings().region());
        if (requireNonNullElse(submitted.priority(), 0) == 0) job.priority(limits.defaultPriority());
        if (requireNonNullElse(submitted.nodePool(), "").isEmpty()) {
            state.namespaces()
                    .find(canonical.namespace())
                    .ifPresent(namespace -> job.nodePool(namespace.defaultNodePool()));
        }
        // A job's tasks have the identity of its parent, so only being launched can give it one.
        StoredJob stored = state.jobs().get(canonical.key());
        if (stored == null || !stored.job().parentId().equals(canonical.parentId())) job.parentId("");
        return job.build();
    }

    private Admitted admitValid(Job submitted) {
        // What follows goes through the log, and so fails if this server only thinks that it leads.
        Admitted admitted = admit(submitted, server.isLeader() ? server.state() : server.consistentState());
        if (admitted.problems().hasErrors())
            throw Refusal.invalid(admitted.problems().errorText());
        byte[] stored = BinaryCodec.write(Job.class, admitted.job());
        if (stored.length > MAX_STORED_BYTES) {
            throw Refusal.invalid(
                    "the job takes %d bytes, and the limit is %d".formatted(stored.length, MAX_STORED_BYTES));
        }
        // The leader then works on exactly what the other servers will read from the log.
        return new Admitted(BinaryCodec.read(Job.class, stored), admitted.problems());
    }

    public Registered register(Job submitted, @Nullable Submission source, Options options) {
        checkPriority(options.evalPriority());
        Admitted admitted = admitValid(submitted);
        Submission submission = withinLimit(source, admitted.problems());
        server.prepareFor(admitted.job());
        return server.asLeader(leader -> {
            checkAccepting(leader.state());
            Job job = leader.state()
                    .jobs()
                    .find(admitted.job().key())
                    .map(current -> preserving(options, current.job(), admitted.job()))
                    .orElse(admitted.job());
            Applied applied = leader.propose(
                    new JobCommand.RegisterJob(job, submission, options.checkIndex(), options.evalPriority()));
            State state = applied.state();
            return new Registered(
                    state.jobs().at(job.key()).spec(), applied.evaluation(), state.index(), admitted.problems());
        });
    }

    public Planned plan(Job submitted) {
        Admitted admitted = admitValid(submitted);
        Job job = admitted.job();
        return server.asLeader(leader -> {
            State state = leader.state();
            StoredJob current = state.jobs().get(job.key());
            Plan plan = leader.dryRun(new JobCommand.RegisterJob(job, null, null, 0));
            warnOfWaits(state, job, admitted.problems());
            List<Allocation> preempted = plan.batches().stream()
                    .flatMap(batch -> batch.placements().stream())
                    .flatMap(placement -> placement.preempts().stream())
                    .map(state.allocations()::at)
                    .toList();
            // A job that launches others is planned as one of them would run, but running it again unchanged does
            // nothing.
            boolean staysIdle =
                    job.isTemplate() && current != null && current.job().equals(job);
            var outcome = staysIdle
                    ? new Plan.Outcome(Map.of(), Map.of(), "", new PlanAnnotations(Map.of()), null, false)
                    : plan.outcome();
            return new Planned(
                    current, job, outcome, staysIdle ? List.of() : preempted, state.index(), admitted.problems());
        });
    }

    private static void warnOfWaits(State state, Job job, Problems problems) {
        for (Prerequisite each : job.after()) {
            Prerequisites.lacking(state, job.namespace(), each)
                    .ifPresent(lack -> problems.warn(
                            "after",
                            "a new version will first wait for job \"%s\" to be %s (%s)"
                                    .formatted(each.job(), each.status(), lack)));
        }
    }

    /**
     * @param idPrefix goes into the child's ID, if not empty
     * @param priority zero for the parent's
     */
    public Dispatched dispatch(
            JobKey parent,
            Map<String, String> meta,
            Bytes payload,
            String idempotencyToken,
            String idPrefix,
            int priority) {
        checkPriority(priority);
        return server.asLeader(leader -> {
            checkAccepting(leader.state());
            String id = parent.id() + "/dispatch-" + (idPrefix.isEmpty() ? "" : idPrefix + "-")
                    + leader.now().getEpochSecond() + "-" + leader.newId().shortForm();
            Applied applied =
                    leader.propose(new JobCommand.DispatchJob(parent, id, meta, payload, idempotencyToken, priority));
            State state = applied.state();
            JobKey child =
                    state.childDispatchedWith(parent, idempotencyToken).orElse(new JobKey(parent.namespace(), id));
            StoredJob stored = state.jobs().at(child);
            return new Dispatched(
                    stored.spec(),
                    applied.evaluation(),
                    state.indexes().queues().positionOf(stored),
                    state.index());
        });
    }

    /** Submits a command that changes a job, unless the cluster takes no such changes just now. */
    public Applied change(JobCommand command) {
        return server.asLeader(leader -> {
            checkAccepting(leader.state());
            return leader.propose(command);
        });
    }

    /** @param priority zero stands for the job's own */
    public void checkPriority(int priority) {
        if (priority < 0 || priority > limits.maxPriority()) {
            throw Refusal.invalid(
                    "a priority must be between 1 and %d, not %d".formatted(limits.maxPriority(), priority));
        }
    }

    private void checkAccepting(State state) {
        if (exempt || !state.settings().scheduler().rejectJobRegistration()) return;
        throw Refusal.invalid("job registration, dispatch, and scale are disabled by the scheduler configuration");
    }

    private @Nullable Submission withinLimit(@Nullable Submission submission, Problems problems) {
        if (submission == null || limits.maxSourceBytes() == 0) return null;
        long size = submission.source().length() + (long) submission.variables().length();
        for (var flag : submission.variableFlags().entrySet())
            size += flag.getKey().length() + (long) flag.getValue().length();
        if (size <= Math.min(limits.maxSourceBytes(), MAX_STORED_BYTES)) return submission;
        problems.warn(
                "",
                "job source size of %d bytes exceeds maximum of %d and will be discarded"
                        .formatted(size, limits.maxSourceBytes()));
        return null;
    }

    private static Job preserving(Options options, Job current, Job job) {
        if (!options.preserveCounts() && !options.preserveResources()) return job;
        return job.withTaskGroups(job.taskGroups().stream()
                .map(group -> current.group(group.name())
                        .map(old -> preserving(options, old, group))
                        .orElse(group))
                .toList());
    }

    private static TaskGroup preserving(Options options, TaskGroup old, TaskGroup group) {
        TaskGroup kept = options.preserveCounts() ? group.withCount(old.count()) : group;
        if (!options.preserveResources()) return kept;
        return kept.withTasks(group.tasks().stream()
                .map(task -> old.task(task.name())
                        .map(was -> task.withResources(was.resources()))
                        .orElse(task))
                .toList());
    }
}
