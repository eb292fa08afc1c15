package dev.caravan.cli.migrate;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.migrate.Step.Standing;
import dev.caravan.model.diff.Change;
import dev.caravan.model.diff.JobDiff;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Submission;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.JobView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Copies the jobs of one namespace. It never stops a job, and never starts one that someone stopped on Caravan.
 *
 * @param start whether to start those that are at work on Nomad
 */
record JobCopy(Nomad nomad, ApiClient caravan, Copier copier, boolean start) {
    void copy() {
        copier.each(
                "Jobs in " + caravan.namespace(),
                nomad.jobs(),
                id -> nomad.findJob(id).map(this::step));
    }

    private Step step(Response reply) {
        JobView theirs = reply.as(JobView.class);
        Verdict verdict = Verdict.of(reply);
        List<String> notes = new ArrayList<>();
        verdict.obstacles().forEach(obstacle -> notes.add("will not run as it is: " + obstacle));
        boolean shouldRun = start && verdict.runs() && isAtWork(theirs);

        Optional<JobView> present = caravan.at("/v1/job/{}", theirs.job().id()).find(JobView.class);
        if (present.isEmpty()) {
            if (start) notes.add(shouldRun ? "to run" : "to stay stopped");
            return new Step(Standing.ABSENT, () -> register(theirs, !shouldRun, 0), notes);
        }
        JobView ours = present.get();
        boolean stopped = ours.job().stop();
        boolean unused = stopped && wasNeverStarted(ours);
        boolean starts = unused && shouldRun;
        if (!unused)
            notes.add(
                    stopped
                            ? "it has run on Caravan, and stays stopped"
                            : "it has been started on Caravan, and is not stopped");
        Standing standing;
        if (differs(AsWritten.of(theirs.job()).withStop(stopped))) {
            standing = unused && ours.version() == 0 ? Standing.REPLACEABLE : Standing.DIFFERENT;
        } else {
            standing = starts ? Standing.REPLACEABLE : Standing.SAME;
        }
        if (starts) notes.add(standing == Standing.DIFFERENT ? "to run only if it is replaced" : "to run");
        return new Step(standing, () -> register(theirs, stopped && !starts, ours.jobModifyIndex()), notes);
    }

    /** A batch job that has finished is not stopped, but must not run again. */
    private static boolean isAtWork(JobView view) {
        Job job = view.job();
        return !job.stop() && (job.isTemplate() || !job.jobType().isBatch() || view.status() != JobStatus.DEAD);
    }

    private boolean wasNeverStarted(JobView ours) {
        return ours.version() == 0
                || caravan.at("/v1/job/{}/versions", ours.job().id()).get(JobBodies.Versions.class).versions().stream()
                        .allMatch(version -> version.job().stop());
    }

    /** The servers are asked, since they add their own defaults to what they store. */
    private boolean differs(Job job) {
        JobDiff diff = caravan.at("/v1/job/{}/plan", job.id())
                .put(new JobBodies.PlanRequest(job, true))
                .as(JobBodies.Planned.class)
                .diff();
        return diff == null || diff.type() != Change.NONE;
    }

    /** @param index refuses the write if the job has changed on Caravan since it was looked at */
    private void register(JobView theirs, boolean stop, long index) {
        Submission source = nomad.sourceOf(theirs).orElse(null);
        caravan.at("/v1/jobs")
                .put(new JobBodies.Register(
                        AsWritten.of(theirs.job()).withStop(stop), source, true, index, false, false, 0));
    }
}
