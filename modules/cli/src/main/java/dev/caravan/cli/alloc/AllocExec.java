package dev.caravan.cli.alloc;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.view.AllocationView;
import java.util.List;

final class AllocExec extends ApiCommand {
    private final AllocChoice choice = new AllocChoice(options);
    private final Option<String> task = options.text("task", "name", "The task; needed if the allocation has several.");
    private final RemoteCommand remote = new RemoteCommand(terminal, options);

    AllocExec(Terminal terminal) {
        super(
                terminal,
                "<allocation> <command>...",
                "Runs a command inside a task, and exits with that command's status.");
    }

    @Override
    protected int execute(List<String> arguments) {
        AllocationView allocation = choice.find(api(), arguments.getFirst());

        return remote.run(api().inNamespace(allocation.stub().namespace())
                .at("/v1/client/allocation/{}/exec", allocation.stub().id())
                .with("task", Allocations.chosenTask(allocation, task, List.of()))
                .with("command", JsonCodec.writeString(arguments.subList(1, arguments.size()))));
    }
}
