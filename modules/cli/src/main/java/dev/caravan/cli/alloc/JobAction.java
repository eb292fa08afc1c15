package dev.caravan.cli.alloc;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.job.FoundJob;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.AllocationView;
import java.util.List;

/** {@code job action}, which is {@code alloc exec} with a command that the job names. */
public final class JobAction extends ApiCommand {
    private final Option<String> job = options.text("job", "id", "The job that defines the action. Required.");
    private final Option<String> alloc =
            options.text("alloc", "id", "The allocation to run it in; any of the group's by default.");
    private final Option<String> group = options.text("group", "name", "The group; required without -alloc.");
    private final Option<String> task = options.text("task", "name", "The task; required without -alloc.");
    private final RemoteCommand remote = new RemoteCommand(terminal, options);

    public JobAction(Terminal terminal) {
        super(
                terminal,
                "<action>",
                "Runs a command that a task's action block defines, and exits with that command's status.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (job.get().isEmpty()) throw new UsageException("A job ID is required");
        if (alloc.get().isEmpty() && group.get().isEmpty())
            throw new UsageException("A group name is required if no allocation is provided");
        if (alloc.get().isEmpty() && task.get().isEmpty())
            throw new UsageException("A task name is required if no allocation is provided");
        FoundJob found = FoundJob.find(api(), job.get());
        AllocationView allocation =
                alloc.get().isEmpty() ? AllocChoice.anyOf(found, group) : Allocations.find(api(), alloc.get());

        return remote.run(found.at("/action")
                .with("action", arguments.getFirst())
                .with("allocID", allocation.stub().id())
                .with("group", allocation.stub().taskGroup())
                .with("task", Allocations.chosenTask(allocation, task, List.of())));
    }
}
