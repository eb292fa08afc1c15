package dev.caravan.cli.alloc;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import java.util.List;

final class AllocStop extends ApiCommand {
    private final Option<Boolean> noShutdownDelay =
            options.flag("no-shutdown-delay", "Skip the job's shutdown delays.");
    private final Following following = new Following(options, terminal);

    AllocStop(Terminal terminal) {
        super(terminal, "<allocation>", "Stops an allocation, and follows the scheduler as it places another.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Id evalId = Allocations.stop(api(), Allocations.resolve(api(), arguments.getFirst()), noShutdownDelay.get());
        if (evalId == null || !following.isDetached()) return following.follow(api(), evalId);
        terminal.println(evalId);
        return 0;
    }
}
