package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Progress;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Durations;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.view.AllocationStub;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

final class JobRestart extends ApiCommand {
    private static final String ASK = "ask";

    private final Option<Boolean> allTasks =
            options.flag("all-tasks", "Also run the tasks that have finished, in their lifecycle's order.");
    private final Option<String> batchSize =
            options.text("batch-size", "n|n%", "How many allocations to restart at a time; 1 by default.");
    private final Option<String> batchWait =
            options.text("batch-wait", "duration|ask", "How long to pause between batches, or whether to ask.");
    private final Option<List<String>> groups =
            options.repeated("group", "name", "Restart only this group's allocations.");
    private final Option<List<String>> tasks = options.repeated("task", "name", "Restart only this task.");
    private final Option<Boolean> noShutdownDelay =
            options.flag("no-shutdown-delay", "With -reschedule, skip the job's shutdown delays.");
    private final Option<String> onError = options.choice(
            "on-error", List.of(ASK, "fail"), "Whether to ask or to give up after an error; ask by default.");
    private final Option<Boolean> reschedule = options.flag(
            "reschedule", "Stop the allocations and wait for new ones, in place of restarting their tasks.");
    private final Option<Boolean> yes = options.flag("yes", "Answer every question with yes.");
    private final Verbose verbose = Verbose.declare(options);
    private final Progress progress = new Progress(terminal);

    /** Null while the user is to be asked. */
    private @Nullable Duration pause;

    JobRestart(Terminal terminal) {
        super(terminal, "<job>", """
                Restarts the running tasks of a job in place, one batch of allocations after another. This makes no new
                version and no deployment, and does not wait for health checks.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        allTasks.excludes(tasks);
        reschedule.excludes(tasks);
        if (!batchSize.orElse("1").matches("[1-9][0-9]{0,8}%?"))
            throw new UsageException("-batch-size must be a number or a percentage above 0");
        pause = batchWait.get().equals(ASK)
                ? null
                : parsePause(batchWait.orElse("0s"))
                        .orElseThrow(() -> new UsageException("-batch-wait must be a duration or \"ask\""));
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        Job job = found.job();
        checkNames(job);
        if (reschedule.get() && job.jobType() == JobType.SYSBATCH) {
            throw new CommandException("The allocations of a sysbatch job cannot be rescheduled");
        }
        List<AllocationStub> targets = found.at("/allocations").list(AllocationStub.class).stream()
                .filter(this::isTarget)
                .toList();
        if (targets.isEmpty()) {
            terminal.println("No allocations to restart");
            return 0;
        }
        return restartInBatches(new Restarter(found, job.jobType(), progress, verbose), targets);
    }

    private int restartInBatches(Restarter restarter, List<AllocationStub> targets) {
        int size = batchSizeFor(targets.size());
        progress.heading("Restarting " + Text.count(targets.size(), "allocation"));
        int failures = 0;
        for (int start = 0; start < targets.size(); start += size) {
            int end = Math.min(targets.size(), start + size);
            List<String> errors = restart(restarter, targets.subList(start, end));
            errors.forEach(terminal::error);
            failures += errors.size();
            if (end < targets.size() && !goOn(!errors.isEmpty())) {
                progress.heading("Job restart canceled");
                return failures == 0 ? 0 : 1;
            }
        }
        progress.heading("Job restart finished");
        if (failures > 0) throw new CommandException(Text.count(failures, "allocation") + " could not be restarted");
        terminal.println("\nJob restarted successfully!");
        return 0;
    }

    private int batchSizeFor(int total) {
        String text = batchSize.orElse("1");
        long number = Long.parseLong(text.replace("%", ""));
        return (int) Math.min(total, text.endsWith("%") ? Math.ceilDiv(number * total, 100) : number);
    }

    private void checkNames(Job job) {
        for (String group : groups.get()) {
            if (job.group(group).isEmpty())
                throw new CommandException("Group " + Text.quote(group) + " not found in the job");
        }
        for (String task : tasks.get()) {
            if (job.taskGroups().stream()
                    .noneMatch(
                            group -> isChosen(group.name()) && group.task(task).isPresent())) {
                throw new CommandException("Task " + Text.quote(task) + " not found in the groups to restart");
            }
        }
    }

    private boolean isChosen(String group) {
        return groups.get().isEmpty() || groups.get().contains(group);
    }

    private boolean isTarget(AllocationStub allocation) {
        return allocation.desiredStatus() == DesiredStatus.RUN
                && allocation.clientStatus() == ClientStatus.RUNNING
                && isChosen(allocation.taskGroup())
                && (tasks.get().isEmpty() || tasks.get().stream().anyMatch(allocation.taskStates()::containsKey));
    }

    /** Restarts a batch all at once, and returns what went wrong. */
    private List<String> restart(Restarter restarter, List<AllocationStub> batch) {
        List<String> errors = new CopyOnWriteArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (AllocationStub allocation : batch) {
                threads.execute(() -> {
                    try {
                        if (reschedule.get()) {
                            restarter.replace(allocation, noShutdownDelay.get());
                        } else {
                            restarter.restartInPlace(allocation, tasks.get(), allTasks.get());
                        }
                    } catch (RuntimeException e) {
                        errors.add("Error restarting allocation " + verbose.quoted(allocation.id()) + ": "
                                + e.getMessage());
                    }
                });
            }
        }
        return errors;
    }

    private boolean goOn(boolean afterError) {
        if (afterError && (!onError.get().equals(ASK) || !(yes.get() || terminal.confirm("Go on despite the errors?"))))
            return false;
        while (pause == null && !yes.get()) {
            String answer = terminal.ask("Go on with the next batch? [Y/n/<pause between the rest>]")
                    .toLowerCase(Locale.ROOT);
            if (answer.equals("n") || answer.equals("no")) return false;
            if (answer.isEmpty() || answer.equals("y") || answer.equals("yes")) return true;
            pause = parsePause(answer).orElse(null);
        }
        if (pause == null || pause.isZero()) return true;
        progress.heading("Waiting " + Durations.format(pause) + " before restarting the next batch");
        try {
            Thread.sleep(pause);
            return true;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static Optional<Duration> parsePause(String text) {
        try {
            return Optional.of(Durations.parse(text)).filter(duration -> !duration.isNegative());
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
