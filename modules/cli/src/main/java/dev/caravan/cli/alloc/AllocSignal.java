package dev.caravan.cli.alloc;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.NodeBodies;
import java.util.List;

final class AllocSignal extends ApiCommand {
    private final Option<String> signal = options.text("s", "signal", "The signal; SIGKILL by default.");
    private final Option<String> task = options.text("task", "name", "The task, in place of the second argument.");

    AllocSignal(Terminal terminal) {
        super(terminal, "<allocation> [<task>]", "Sends a signal to one task, or to all that are running.");
        Verbose.declare(options);
    }

    @Override
    protected int execute(List<String> arguments) {
        AllocationView allocation = Allocations.find(api(), arguments.getFirst());
        var request =
                new NodeBodies.Signal(Allocations.namedTask(allocation, task, arguments), signal.orElse("SIGKILL"));
        api().at("/v1/client/allocation/{}/signal", allocation.stub().id()).put(request);
        return 0;
    }
}
