package dev.caravan.state.command;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Bytes;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobBuilder;
import dev.caravan.model.job.Submission;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.JobVersion;
import dev.caravan.model.version.ScalingEvent;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.version.VersionTag;
import dev.caravan.state.DispatchQueues;
import dev.caravan.state.EventType;
import dev.caravan.state.Feature;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands that register, change and launch jobs. */
public sealed interface JobCommand extends Command {
    @Override
    default EventType eventType() {
        return EventType.JOB_REGISTERED;
    }

    /**
     * @param job admitted and valid
     * @param checkIndex the job modify index that must be current, or zero if the job must be new
     * @param evalPriority zero for the job's own
     */
    record RegisterJob(
            Job job,
            @Nullable Submission submission,
            @Nullable Long checkIndex,
            int evalPriority) implements JobCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredJob old = transaction.jobs().get(job.key());
            if (checkIndex != null) enforce(checkIndex, old);
            JobRules.check(transaction.before(), job);
            JobHistory.addAndEvaluate(transaction, job, submission, Evaluation.Trigger.JOB_REGISTER, evalPriority);
        }
    }

    /** Stops a job or, with {@code purge}, also forgets it and stops its queued children. For an unknown job it does nothing. */
    record DeregisterJob(JobKey job, boolean purge, boolean noShutdownDelay, int evalPriority) implements JobCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredJob old = transaction.jobs().get(job);
            if (old == null) return;
            JobSpec spec = old.spec();
            if (purge) {
                transaction.jobs().remove(job);
                for (JobKey child : transaction.before().indexes().queues().waitingFor(job)) {
                    JobHistory.add(
                            transaction,
                            transaction.before().jobs().at(child).job().withStop(true),
                            null);
                }
                Deployments.cancel(transaction, job, Deployments.JOB_STOPPED);
            } else {
                spec = JobHistory.add(
                        transaction, old.job().withStop(true), old.current().submission());
            }
            if (!old.job().isTemplate()) {
                Evaluations.request(transaction, spec, Evaluation.Trigger.JOB_DEREGISTER, evalPriority);
            }
            if (!noShutdownDelay) return;
            for (Allocation allocation : transaction.before().allocationsOf(job)) {
                if (allocation.clientStatus().hasEnded()) continue;
                transaction.instruct(allocation.withIntent(allocation.intent().withNoShutdownDelay(true)));
            }
        }

        @Override
        public EventType eventType() {
            return EventType.JOB_DEREGISTERED;
        }
    }

    /**
     * Sets a group's count or, with none, only leaves a note.
     *
     * @param checkIndex as for {@link RegisterJob}
     * @param maxCount the most allocations that the job's groups may ask for together; zero for no limit
     */
    record ScaleJob(
            JobKey job,
            String group,
            @Nullable Integer count,
            String message,
            boolean error,
            Map<String, Object> meta,
            @Nullable Long checkIndex,
            int maxCount)
            implements JobCommand {
        private static final int EVENTS_KEPT = 20;

        @Override
        public void apply(Transaction transaction) {
            StoredJob old = transaction.jobs().require(job, "job");
            TaskGroup target = old.job()
                    .group(group)
                    .orElseThrow(() -> Refusal.invalid(
                            "task group \"%s\" specified for scaling does not exist in job".formatted(group)));
            Id evaluation = null;
            if (count != null) {
                if (checkIndex != null) enforce(checkIndex, old);
                JobRules.checkScaling(transaction.before(), old.job(), target, count);
                List<TaskGroup> groups = old.job().taskGroups().stream()
                        .map(each -> each.name().equals(group) ? each.withCount(count) : each)
                        .toList();
                JobRules.checkTotalCount(groups, maxCount);
                evaluation = JobHistory.addAndEvaluate(
                        transaction, old.job().withTaskGroups(groups), null, Evaluation.Trigger.JOB_SCALING, 0);
            }
            var event = new ScalingEvent(
                    count, target.count(), error, message, meta, evaluation, transaction.now(), transaction.index());
            Map<String, List<ScalingEvent>> events = new TreeMap<>(old.scalingEvents());
            events.put(
                    group,
                    Stream.concat(Stream.of(event), events.getOrDefault(group, List.of()).stream())
                            .limit(EVENTS_KEPT)
                            .toList());
            transaction.save(transaction.jobs().require(job, "job").withScalingEvents(FrozenMap.copyOf(events)));
        }
    }

    /**
     * Copies an old version into a new one.
     *
     * @param priorVersion the version that must be current
     */
    record RevertJob(JobKey job, long version, @Nullable Long priorVersion) implements JobCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredJob stored = transaction.jobs().require(job, "job");
            long current = stored.spec().version();
            if (version == current) throw Refusal.invalid("can't revert to current version");
            JobVersion target = JobHistory.version(stored, version);
            if (priorVersion != null && priorVersion != current) {
                throw Refusal.invalid(
                        "Current job has version %d; enforcing version %d".formatted(current, priorVersion));
            }
            new RegisterJob(target.spec().job(), target.submission(), null, 0).apply(transaction);
        }
    }

    record SetJobStability(JobKey job, long version, boolean stable) implements JobCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredJob stored = transaction.jobs().require(job, "job");
            JobHistory.amend(
                    transaction, stored, JobHistory.version(stored, version).withStable(stable));
        }
    }

    /** @param version null for the current one */
    record TagJobVersion(JobKey job, @Nullable Long version, String name, String description) implements JobCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredJob stored = transaction.jobs().require(job, "job");
            JobVersion target = version == null ? stored.current() : JobHistory.version(stored, version);
            if (name.isBlank()) throw Refusal.invalid("a version tag needs a name");
            if (stored.tagged(name).filter(other -> !other.equals(target)).isPresent()) {
                throw Refusal.invalid(
                        "tag \"%s\" already exists on a different version of job \"%s\"".formatted(name, job.id()));
            }
            JobHistory.amend(transaction, stored, target.withTag(new VersionTag(name, description, transaction.now())));
        }
    }

    record UntagJobVersion(JobKey job, String name) implements JobCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredJob stored = transaction.jobs().require(job, "job");
            JobVersion tagged = stored.tagged(name)
                    .orElseThrow(() -> Refusal.invalid("tag \"%s\" not found on job \"%s\"".formatted(name, job.id())));
            JobHistory.amend(transaction, stored, tagged.withTag(null));
        }
    }

    /**
     * Makes a child of a parameterized job, unless one was dispatched with the same idempotency token. Beyond {@code
     * max_running} it is queued, and gets no evaluation yet.
     *
     * @param priority zero for the parent's
     */
    record DispatchJob(
            JobKey parent,
            String childId,
            Map<String, String> meta,
            Bytes payload,
            String idempotencyToken,
            int priority)
            implements JobCommand {
        @Override
        public void apply(Transaction transaction) {
            Job template =
                    transaction.jobs().require(parent, "parameterized job").job();
            JobRules.checkDispatch(template, meta, payload);
            if (transaction
                    .before()
                    .childDispatchedWith(parent, idempotencyToken)
                    .isPresent()) return;
            Map<String, String> merged = new TreeMap<>(template.meta());
            merged.putAll(meta);
            Job child = childOf(template, childId)
                    .dispatched(true)
                    .dispatchIdempotencyToken(idempotencyToken)
                    .payload(payload)
                    .meta(FrozenMap.copyOf(merged))
                    .priority(priority == 0 ? template.priority() : priority)
                    .build();
            if (transaction.jobs().get(child.key()) != null) throw Refusal.conflict("job " + childId + " exists");
            State state = transaction.before();
            if (state.indexes().queues().length(parent) == 0 && DispatchQueues.hasRoom(state, parent)) {
                JobHistory.addAndEvaluate(transaction, child, null, Evaluation.Trigger.JOB_REGISTER, 0);
            } else {
                JobHistory.add(transaction, child, null);
                transaction.save(transaction.jobs().require(child.key(), "job").withQueued(true));
            }
        }
    }

    /** Starts the child that has been queued the longest, if its parent has room for it. */
    record StartQueuedJob(JobKey parent) implements JobCommand {
        @Override
        public void apply(Transaction transaction) {
            State state = transaction.before();
            if (state.indexes().queues().length(parent) == 0 || !DispatchQueues.hasRoom(state, parent)) return;
            StoredJob child = state.jobs()
                    .at(state.indexes().queues().waitingFor(parent).iterator().next());
            transaction.save(child.withQueued(false));
            Evaluations.request(transaction, child.spec(), Evaluation.Trigger.JOB_REGISTER, 0);
        }

        @Override
        public Feature feature() {
            return Feature.BATCH_LIMITS;
        }
    }

    /**
     * Makes the child of a periodic job for one launch time. No time is launched twice, whichever leader asks.
     *
     * @param forced by an operator: off the schedule, and whether or not earlier children still run
     */
    record LaunchPeriodicJob(JobKey parent, Instant time, boolean forced) implements JobCommand {
        @Override
        public void apply(Transaction transaction) {
            StoredJob stored = transaction.jobs().require(parent, "job");
            Job template = stored.job();
            if (!template.launchesOnSchedule()) {
                throw Refusal.invalid("can't force launch job \"%s\": it is not periodic, or is stopped or disabled"
                        .formatted(parent.id()));
            }
            if (!forced) {
                if (stored.lastLaunch() != null && !time.isAfter(stored.lastLaunch())) return;
                transaction.save(stored.withLastLaunch(time));
                if (requireNonNull(template.periodic()).prohibitOverlap() && hasUnfinishedChild(transaction)) return;
            }
            Job child = childOf(template, parent.id() + "/periodic-" + time.getEpochSecond())
                    .periodic(null)
                    .build();
            JobHistory.addAndEvaluate(transaction, child, null, Evaluation.Trigger.PERIODIC_JOB, 0);
        }

        private boolean hasUnfinishedChild(Transaction transaction) {
            JobSummary.Children children =
                    transaction.before().summaries().at(parent).children();
            return children.pending() + children.running() > 0;
        }
    }

    /** A child shares its parent's groups. */
    private static JobBuilder childOf(Job parent, String id) {
        return parent.with().id(id).name(id).parentId(parent.id());
    }

    private static void enforce(long checkIndex, @Nullable StoredJob current) {
        long found = current == null ? 0 : current.spec().jobModifyIndex();
        if (found == checkIndex) return;
        String reason = "job exists with conflicting job modify index: " + found;
        if (current == null) reason = "job does not exist";
        if (checkIndex == 0) reason = "job already exists";
        // Nomad's CLI looks for these words.
        throw Refusal.invalid("Enforcing job modify index %d: %s".formatted(checkIndex, reason));
    }
}
