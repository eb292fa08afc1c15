package dev.caravan.cli.job;

import static java.util.Objects.requireNonNull;

import dev.caravan.cli.alloc.Allocations;
import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.deployment.Deployments;
import dev.caravan.cli.eval.Evaluations;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.cli.output.Times;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.ParameterizedJob;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.JobOutcome;
import dev.caravan.model.view.JobStub;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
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
            showChildren(found);
        } else {
            showAllocations(found);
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

    private void showChildren(FoundJob found) {
        Job job = found.job();
        ParameterizedJob parameters = job.isParameterized() ? job.parameterizedJob() : null;
        boolean dispatches = parameters != null;
        List<JobStub> children =
                found.api().at("/v1/jobs").with("prefix", found.id() + "/").list(JobStub.class).stream()
                        .filter(child -> child.parentId().equals(found.id()))
                        .toList();
        long queued = children.stream().filter(JobShow::isQueued).count();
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
        if (job.runsToKeep() > 0 && !children.isEmpty()) showRuns(found, job.runsToKeep());
    }

    private static boolean isQueued(JobStub child) {
        return child.statusDescription().equals(StoredJob.QUEUED);
    }

    private void showRuns(FoundJob found, int kept) {
        terminal.section(
                "Latest Runs",
                Table.<JobOutcome>of(found.at("/runs").with("limit", kept).list(JobOutcome.class))
                        .column("ID", JobOutcome::jobId)
                        .column("Submit Date", JobOutcome::submitTime)
                        .column("Outcome", JobOutcome::status)
                        .column("Description", JobOutcome::description));
    }

    private void showAllocations(FoundJob found) {
        terminal.section("Summary", groups(found.at("/summary").get(JobSummary.class)));
        List<Evaluation> evaluations = found.at("/evaluations").list(Evaluation.class).stream()
                .sorted(Comparator.comparingLong(Evaluation::createIndex).reversed())
                .toList();
        List<AllocationStub> allocations =
                found.at("/allocations").with("all", allAllocs.get()).list(AllocationStub.class);
        if (evals.get() || verbose.isOn()) {
            terminal.section(
                    "Evaluations",
                    Table.<Evaluation>of(evaluations)
                            .column("ID", evaluation -> verbose.id(evaluation.id()))
                            .column("Priority", Evaluation::priority)
                            .column("Triggered By", Evaluation::triggeredBy)
                            .column("Status", Evaluation::status)
                            .column("Placement Failures", Evaluations::hasFailures));
        }
        showPlacementFailure(evaluations);
        showReschedules(allocations, evaluations);
        found.at("/deployment")
                .find(Deployment.class)
                .ifPresent(deployment -> terminal.section(
                        "Latest Deployment",
                        new Fields()
                                        .add("ID", verbose.id(deployment.id()))
                                        .add("Status", deployment.status())
                                        .add("Description", deployment.statusDescription())
                                + Deployments.groups(deployment, terminal)));
        terminal.section("Allocations", Allocations.table(allocations, verbose));
    }

    private static Object groups(JobSummary summary) {
        return Table.<Map.Entry<String, JobSummary.Group>>of(summary.summary().entrySet())
                .column("Task Group", Map.Entry::getKey)
                .column("Queued", group -> group.getValue().queued())
                .column("Starting", group -> group.getValue().starting())
                .column("Running", group -> group.getValue().running())
                .column("Failed", group -> group.getValue().failed())
                .column("Complete", group -> group.getValue().complete())
                .column("Lost", group -> group.getValue().lost())
                .column("Unknown", group -> group.getValue().unknown());
    }

    /** A failure matters only while an evaluation still waits for room. */
    private void showPlacementFailure(List<Evaluation> latestFirst) {
        if (latestFirst.stream().noneMatch(evaluation -> evaluation.status() == Evaluation.Status.BLOCKED)) return;
        latestFirst.stream()
                .filter(evaluation -> !evaluation.failedGroups().isEmpty())
                .findFirst()
                .ifPresent(failed -> {
                    StringJoiner text = new StringJoiner("\n\n");
                    failed.failedGroups()
                            .forEach((group, metric) -> text.add("Task Group " + Text.quote(group) + ":\n"
                                    + String.join("\n", Evaluations.reasons(metric))));
                    terminal.section("Placement Failure", text);
                });
    }

    private void showReschedules(List<AllocationStub> allocations, List<Evaluation> evaluations) {
        Map<Id, String> groupByEval = new HashMap<>();
        for (AllocationStub allocation : allocations) {
            if (allocation.followupEvalId() != null)
                groupByEval.put(allocation.followupEvalId(), allocation.taskGroup());
        }
        List<Evaluation> waiting = evaluations.stream()
                .filter(evaluation -> evaluation.isOpen()
                        && evaluation.waitUntil() != null
                        && groupByEval.containsKey(evaluation.id()))
                .toList();
        if (waiting.isEmpty()) return;
        terminal.section(
                "Future Rescheduling Attempts",
                Table.<Evaluation>of(waiting)
                        .column("Task Group", evaluation -> groupByEval.get(evaluation.id()))
                        .column("Eval ID", evaluation -> verbose.id(evaluation.id()))
                        .column("Eval Time", evaluation -> Times.relative(requireNonNull(evaluation.waitUntil()))));
    }
}
