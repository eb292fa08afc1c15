package dev.caravan.cli.job;

import dev.caravan.cli.alloc.Allocations;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.AllocationStub;
import java.util.List;

final class JobAllocs extends ApiCommand {
    private final Option<Boolean> all = options.flag("all", "Also list those of earlier jobs that had this ID.");
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    JobAllocs(Terminal terminal) {
        super(terminal, "<job>", "Lists a job's allocations, the latest first.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Response reply = FoundJob.find(api(), arguments.getFirst())
                .at("/allocations")
                .with("all", all.get())
                .get();
        return format.printList(reply, AllocationStub.class, found -> Allocations.table(found, verbose));
    }
}
