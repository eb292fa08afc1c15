package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Submission;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.JobVersion;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Refusal;
import dev.caravan.state.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds versions to jobs. Registering, stopping, scaling, reverting and launching all go through here. */
final class JobHistory {
    private JobHistory() {}

    /** Makes this the job's current version, unless it already is, and returns the current spec. */
    static JobSpec add(Transaction transaction, Job job, @Nullable Submission submission) {
        StoredJob old = transaction.jobs().get(job.key());
        if (old != null && old.job().equals(job)) {
            if (old.hold() != null && !old.isWaiting()) {
                old = old.withHold(Holds.begin(transaction, job));
                transaction.save(old);
            }
            if (submission != null && !submission.equals(old.current().submission())) {
                amend(transaction, old, old.current().withSubmission(submission));
            }
            return old.spec();
        }
        long index = transaction.index();
        JobSpec spec = old == null
                ? new JobSpec(job, 0, index, index, transaction.now())
                : new JobSpec(job, old.spec().version() + 1, old.spec().createIndex(), index, transaction.now());
        JobVersion version = new JobVersion(spec, false, null, submission, index);
        if (old == null) {
            transaction.save(new StoredJob(
                    List.of(version),
                    JobStatus.PENDING,
                    Map.of(),
                    null,
                    Holds.begin(transaction, job),
                    false,
                    index,
                    transaction.now()));
        } else {
            transaction.save(old.withVersions(
                            kept(version, old.versions(), transaction.settings().trackedVersions()))
                    .withHold(Holds.afterUpdate(transaction, old, job)));
            Deployments.cancel(
                    transaction,
                    job.key(),
                    job.stop() ? Deployments.JOB_STOPPED : "Cancelled due to newer version of job");
        }
        return spec;
    }

    /** As {@link #add}, with an evaluation unless the job only launches others. */
    static @Nullable Id addAndEvaluate(
            Transaction transaction,
            Job job,
            @Nullable Submission submission,
            Evaluation.Trigger trigger,
            int evalPriority) {
        JobSpec spec = add(transaction, job, submission);
        return job.isTemplate() ? null : Evaluations.request(transaction, spec, trigger, evalPriority);
    }

    /** Replaces what is said about one version. */
    static void amend(Transaction transaction, StoredJob stored, JobVersion amended) {
        transaction.save(stored.withVersions(stored.versions().stream()
                .map(version -> version.spec().isSameVersionAs(amended.spec())
                        ? amended.withModifyIndex(transaction.index())
                        : version)
                .toList()));
    }

    static JobVersion version(StoredJob stored, long number) {
        return stored.version(number)
                .orElseThrow(() -> Refusal.invalid("job \"%s\" in namespace \"%s\" at version %d not found"
                        .formatted(stored.job().id(), stored.job().namespace(), number)));
    }

    /**
     * The newest few, every tagged one, and the latest stable one, to which a failed deployment reverts. A job that comes
     * after others also keeps its latest stop, or what ran before that would be kept going while it waits.
     */
    private static List<JobVersion> kept(JobVersion newest, List<JobVersion> older, int tracked) {
        List<JobVersion> kept = new ArrayList<>(List.of(newest));
        int untagged = 1;
        boolean hasStable = false;
        boolean needsStop = !newest.spec().job().after().isEmpty();
        for (JobVersion version : older) {
            if (version.tag() == null) untagged++;
            boolean isStop = version.spec().job().stop();
            boolean isReliedOn = (version.stable() && !hasStable) || (isStop && needsStop);
            if (version.tag() != null || untagged <= tracked || isReliedOn) kept.add(version);
            hasStable |= version.stable();
            needsStop &= !isStop;
        }
        return List.copyOf(kept);
    }
}
