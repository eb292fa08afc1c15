package dev.caravan.cli.job;

import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.ParameterizedJob;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobOutcome;
import dev.caravan.model.view.JobStub;
import java.util.List;

/** The part of {@code job status} that is about the jobs which a periodic or parameterized one has launched. */
record ChildrenReport(FoundJob found, Terminal terminal) {
    void print() {
        Job job = found.job();
        ParameterizedJob parameters = job.isParameterized() ? job.parameterizedJob() : null;
        boolean dispatches = parameters != null;
        List<JobStub> children =
                found.api().at("/v1/jobs").with("prefix", found.id() + "/").list(JobStub.class).stream()
                        .filter(child -> child.parentId().equals(found.id()))
                        .toList();
        long queued = children.stream().filter(ChildrenReport::isQueued).count();
        if (parameters != null) {
            terminal.section(
                    "Parameterized Job",
                    new Fields()
                            .add("Payload", parameters.payload())
                            .add("Required Metadata", parameters.metaRequired())
                            .add("Optional Metadata", parameters.metaOptional())
                            .addIf(parameters.maxRunning() != null, "Max Running", parameters.maxRunning())
                            .addIf(queued > 0 || parameters.maxRunning() != null, "Queued", queued)
                            .addIf(parameters.keepRuns() != null, "Keep Runs", parameters.keepRuns()));
        }
        terminal.section(
                dispatches ? "Parameterized Job Summary" : "Children Job Summary",
                Table.<JobSummary.Children>of(List.of(
                                found.at("/summary").get(JobSummary.class).children()))
                        .column("Pending", JobSummary.Children::pending)
                        .column("Running", JobSummary.Children::running)
                        .column("Dead", JobSummary.Children::dead));

        if (children.isEmpty()) {
            terminal.println(
                    dispatches
                            ? "\nNo dispatched instances of parameterized job found"
                            : "\nNo instances of periodic job found");
        } else {
            terminal.section(
                    dispatches ? "Dispatched Jobs" : "Previously Launched Jobs",
                    Table.<JobStub>of(children)
                            .column("ID", JobStub::id)
                            .column("Status", child -> isQueued(child) ? "queued" : child.status()));
        }
        if (job.runsToKeep() > 0 && !children.isEmpty()) showRuns(job.runsToKeep());
    }

    private static boolean isQueued(JobStub child) {
        return child.statusDescription().equals(StoredJob.QUEUED);
    }

    private void showRuns(int kept) {
        terminal.section(
                "Latest Runs",
                Table.<JobOutcome>of(found.at("/runs").with("limit", kept).list(JobOutcome.class))
                        .column("ID", JobOutcome::jobId)
                        .column("Submit Date", JobOutcome::submitTime)
                        .column("Outcome", JobOutcome::status)
                        .column("Description", JobOutcome::description));
    }
}
