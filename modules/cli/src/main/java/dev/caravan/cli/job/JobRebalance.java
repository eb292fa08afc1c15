package dev.caravan.cli.job;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.view.Rebalance;
import java.util.List;

final class JobRebalance extends ApiCommand {
    private final Option<Boolean> dryRun = options.flag("dry-run", "Show the moves, and make none.");
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    JobRebalance(Terminal terminal) {
        super(terminal, "<job>", """
                Moves a service's allocations to where its spreads and affinities now want them. The servers make the moves at
                the pace of each group's migrate block, and "job why" shows those that are left.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        Response reply = found.at("/rebalance").put(new Rebalance.Options(dryRun.get()));
        return format.printOne(reply, Rebalance.class, rebalance -> show(found.id(), rebalance.moves()));
    }

    private void show(String job, List<Rebalance.Move> moves) {
        if (moves.isEmpty()) {
            terminal.println("Job " + Text.quote(job)
                    + " is as balanced as its spreads, affinities and the nodes allow: nothing to move");
            return;
        }
        terminal.println((dryRun.get() ? "Would move " : "Moving ") + Text.count(moves.size(), "allocation")
                + " of job " + Text.quote(job) + ":\n");
        terminal.println(Table.<Rebalance.Move>of(moves)
                .column("Alloc ID", move -> verbose.id(move.allocId()))
                .column("Name", Rebalance.Move::name)
                .column("From", move -> move.fromNodeName() + " (" + verbose.id(move.fromNodeId()) + ")")
                .column("To", move -> move.toNodeName() + " (" + verbose.id(move.toNodeId()) + ")"));
    }
}
