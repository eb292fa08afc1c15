package dev.caravan.cli.job;

import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Job;
import dev.caravan.model.periodic.Launches;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.view.JobStub;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Puts jobs into words. */
public final class Jobs {
    private Jobs() {}

    public static Table<JobStub> table(List<JobStub> jobs, boolean withNamespace) {
        return Table.<JobStub>of(jobs)
                .column("ID", JobStub::id)
                .columnIf(withNamespace, "Namespace", JobStub::namespace)
                .column(
                        "Type",
                        job -> job.type()
                                + (job.periodic() ? "/periodic" : "")
                                + (job.parameterizedJob() ? "/parameterized" : ""))
                .column("Priority", JobStub::priority)
                .column("Status", job -> status(job.status(), job.stop()))
                .column("Submit Date", JobStub::submitTime);
    }

    static String status(JobStatus status, boolean stopped) {
        return WireNames.of(status) + (stopped ? " (stopped)" : "");
    }

    /** When a job next launches a child, in its own time zone. */
    static Optional<String> nextLaunch(Job job) {
        if (job.periodic() == null || !job.launchesOnSchedule()) return Optional.empty();
        ZoneId zone = Launches.zoneOf(job.periodic());
        return Launches.of(job.periodic()).nextAfter(Instant.now()).map(time -> Times.upcoming(time, zone));
    }

    static String warnings(Terminal terminal, String warnings) {
        return terminal.paint(Style.YELLOW, "Job Warnings:\n" + warnings.strip()) + "\n";
    }
}
