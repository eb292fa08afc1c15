package dev.caravan.cli.job;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.JobKey;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.JobStub;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code job status}. */
final class JobShow extends ApiCommand {
    private final UiFlag ui = uiFlag();
    /** What {@code -json} and {@code -t} get for each job. */
    private record Report(
            JobSummary summary,
            List<AllocationStub> allocations,
            @Nullable Deployment latestDeployment,
            List<Evaluation> evaluations) {}

    /** A job without its groups, which would double the time that the command takes. */
    private record Outline(
            String id,
            String name,
            Instant submitTime,
            String type,
            int priority,
            List<String> datacenters,
            String namespace,
            String nodePool,
            JobStatus status,
            String statusDescription,
            boolean stop,
            @Nullable Object periodic,
            @Nullable Object parameterizedJob,
            boolean dispatched,
            String dispatchIdempotencyToken) {
        boolean isParameterized() {
            return parameterizedJob != null && !dispatched;
        }
    }

    private final Option<Boolean> brief = options.flag("short", "Show only the job's own fields.");
    private final Option<Boolean> evals = options.flag("evals", "Also list the job's evaluations.");
    private final Option<Boolean> allAllocs =
            options.flag("all-allocs", "Also list the allocations of earlier jobs that had this ID.");
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    JobShow(Terminal terminal) {
        super(
                terminal,
                "[<job>]",
                "Shows a job with its allocations and its latest deployment. With no argument, lists the jobs.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (arguments.isEmpty()) {
            ui.open("jobs");
            return list();
        }
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        Outline job = found.reply().as(Outline.class);
        ui.openJob(job.id(), job.namespace());
        if (format.isChosen())
            return format.print(List.of(report(new JobKey(job.namespace(), job.id()))), Report.class);
        Fields summary = summary(job);
        if (job.periodic() != null && !job.isParameterized()) {
            summary.add(
                    "Next Periodic Launch",
                    Jobs.nextLaunch(found.job()).orElse(job.stop() ? "none (job stopped)" : "none"));
        }
        terminal.println(summary);
        if (brief.get()) return 0;
        if (job.periodic() != null || job.isParameterized()) {
            new ChildrenReport(found, terminal).print();
        } else {
            new WorkReport(found, terminal, verbose).print(evals.get(), allAllocs.get());
        }
        return 0;
    }

    private int list() {
        List<JobStub> jobs = api().at("/v1/jobs").list(JobStub.class);
        if (format.isChosen()) {
            return format.print(
                    jobs.stream()
                            .map(job -> report(new JobKey(job.namespace(), job.id())))
                            .toList(),
                    Report.class);
        }
        terminal.println(Jobs.table(jobs, api().spansNamespaces()).orElse("No running jobs"));
        return 0;
    }

    private Object report(JobKey job) {
        ApiClient api = api().inNamespace(job.namespace());
        Map<String, @Nullable Object> report = new TreeMap<>();
        report.put("Summary", api.at("/v1/job/{}/summary", job.id()).get().tree());
        report.put(
                "Allocations",
                api.at("/v1/job/{}/allocations", job.id())
                        .with("all", allAllocs.get())
                        .list(Object.class));
        report.put(
                "LatestDeployment",
                api.at("/v1/job/{}/deployment", job.id()).get().tree());
        report.put("Evaluations", api.at("/v1/job/{}/evaluations", job.id()).list(Object.class));
        return report;
    }

    private static Fields summary(Outline job) {
        return new Fields()
                .add("ID", job.id())
                .add("Name", job.name())
                .add("Submit Date", job.submitTime())
                .add("Type", job.type())
                .add("Priority", job.priority())
                .add("Datacenters", job.datacenters())
                .add("Namespace", job.namespace())
                .add("Node Pool", job.nodePool())
                .add("Status", Jobs.status(job.status(), job.stop()))
                .addIf(!job.statusDescription().isEmpty(), "Status Description", job.statusDescription())
                .add("Periodic", job.periodic() != null)
                .add("Parameterized", job.isParameterized())
                .addIf(!job.dispatchIdempotencyToken().isEmpty(), "Idempotency Token", job.dispatchIdempotencyToken());
    }
}
