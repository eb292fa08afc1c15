package dev.caravan.cli.job;

import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.eval.Evaluations;
import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.cli.output.Times;
import dev.caravan.model.JobKey;
import dev.caravan.model.eval.PlanAnnotations.GroupUpdates;
import dev.caravan.model.job.Job;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.JobBodies.Planned;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

final class JobPlan extends ApiCommand {
    private static final int PREEMPTIONS_LISTED = 10;

    private final JobFileOptions files = new JobFileOptions(options, terminal);
    private final Option<Boolean> diff = options.flag("diff", true, "Show how the job would change. On by default.");
    private final Verbose verbose = Verbose.declare(options);

    JobPlan(Terminal terminal) {
        super(terminal, "<path>", """
                Shows how a job file differs from the registered job, and what the scheduler would do about it. Changes
                nothing.

                Exits with 0 if no allocation would change, with 1 if some would, and with 255 on an error.

                """ + JobFileOptions.ABOUT_PATH);
        options.flag("policy-override", "Has no effect, since Caravan has no Sentinel policies.");
    }

    @Override
    protected int failureStatus() {
        return 255;
    }

    @Override
    protected int execute(List<String> arguments) {
        LocalJob local = files.read(arguments.getFirst());
        Planned plan = plan(local);
        if (diff.get() && plan.diff() != null)
            terminal.println(new DiffText(terminal, verbose.isOn()).render(plan.diff()) + "\n");
        terminal.println(terminal.paint(Style.BOLD, "Scheduler dry-run:") + "\n" + dryRun(plan, local.job()) + "\n");
        if (!plan.warnings().isBlank()) terminal.println(Jobs.warnings(terminal, plan.warnings()));
        List<AllocationStub> preempted =
                plan.annotations() == null ? List.of() : plan.annotations().preemptedAllocs();
        if (!preempted.isEmpty())
            terminal.println(terminal.paint(Style.YELLOW, "Preemptions:") + "\n\n" + preemptions(preempted) + "\n");
        terminal.println(terminal.paint(Style.BOLD, "Job Modify Index: " + plan.jobModifyIndex()));
        terminal.println("To run exactly this plan, and fail if someone has changed the job since:\n");
        terminal.println(runCommand(plan.jobModifyIndex(), arguments.getFirst()));
        return plan.annotations() != null
                        && plan.annotations().updates().groups().values().stream()
                                .anyMatch(JobPlan::changes)
                ? 1
                : 0;
    }

    private Planned plan(LocalJob local) {
        try {
            return local.scope(api())
                    .at("/v1/job/{}/plan", local.job().id())
                    .put(new JobBodies.PlanRequest(local.job(), diff.get()))
                    .as(Planned.class);
        } catch (ApiException e) {
            throw local.refused("during plan", e);
        }
    }

    private static boolean changes(GroupUpdates group) {
        return group.place()
                        + group.stop()
                        + group.migrate()
                        + group.destructiveUpdate()
                        + group.inPlaceUpdate()
                        + group.canary()
                > 0;
    }

    private String dryRun(Planned plan, Job job) {
        String outcome = plan.failedGroups().isEmpty()
                ? terminal.paint(Style.GREEN, "- All tasks successfully allocated.")
                : terminal.paint(
                        Style.YELLOW,
                        "- WARNING: Failed to place all allocations.\n"
                                + Evaluations.failures(plan.failedGroups())
                                        .indent(2)
                                        .stripTrailing());
        if (plan.nextPeriodicLaunch() == null || job.isParameterized()) return outcome;
        return outcome + "\n- If submitted now, next periodic launch would be at "
                + Times.upcoming(plan.nextPeriodicLaunch(), ZoneId.systemDefault()) + ".";
    }

    private Object preemptions(List<AllocationStub> preempted) {
        if (preempted.size() < PREEMPTIONS_LISTED || verbose.isOn()) {
            return Table.<AllocationStub>of(preempted)
                    .column("Alloc ID", AllocationStub::id)
                    .column("Job ID", AllocationStub::jobId)
                    .column("Task Group", AllocationStub::taskGroup);
        }
        Map<JobKey, Long> byJob = preempted.stream()
                .collect(Collectors.groupingBy(
                        allocation -> new JobKey(allocation.namespace(), allocation.jobId()),
                        LinkedHashMap::new,
                        Collectors.counting()));
        return Table.<JobKey>of(byJob.keySet())
                .column("Job ID", JobKey::id)
                .column("Namespace", JobKey::namespace)
                .column("Preemptions", byJob::get);
    }

    private String runCommand(long index, String path) {
        List<String> words = new ArrayList<>(List.of("caravan", "job", "run", "-check-index", Long.toString(index)));
        if (!api().namespace().isEmpty()) words.add("-namespace=" + api().namespace());
        if (!api().region().isEmpty()) words.add("-region=" + api().region());
        words.addAll(files.words());
        words.add(path);
        return words.stream().map(Text::shellWord).collect(Collectors.joining(" "));
    }
}
