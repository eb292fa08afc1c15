package dev.caravan.cli.alloc;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.NodeBodies;
import java.util.List;

final class AllocRestart extends ApiCommand {
    private final Option<Boolean> allTasks =
            options.flag("all-tasks", "Also run the tasks that have finished, in their lifecycle's order.");
    private final Option<String> task = options.text("task", "name", "The task, in place of the second argument.");

    AllocRestart(Terminal terminal) {
        super(terminal, "<allocation> [<task>]", "Restarts one task in place, or all that are running.");
        Verbose.declare(options);
    }

    @Override
    protected int execute(List<String> arguments) {
        AllocationView allocation = Allocations.find(api(), arguments.getFirst());
        String name = Allocations.namedTask(allocation, task, arguments);
        if (allTasks.get() && !name.isEmpty()) throw new UsageException("-all-tasks cannot be used with a task");
        api().at("/v1/client/allocation/{}/restart", allocation.stub().id())
                .put(new NodeBodies.Restart(name, allTasks.get()));
        return 0;
    }
}
