package dev.caravan.cli.eval;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import dev.caravan.model.view.ClusterBodies;
import java.util.List;

final class EvalDelete extends ApiCommand {
    private final Option<String> filter =
            options.text("filter", "expression", "Delete all that match, in place of one by ID.");
    private final Option<Boolean> yes = options.flag("yes", "Do not ask before deleting by filter.");

    EvalDelete(Terminal terminal) {
        super(terminal, "[<evaluation>]", """
                Deletes evaluations, to get a cluster out of a backlog. Pause the scheduler first, with
                "operator scheduler set-config -pause-eval-broker=true".""");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (arguments.isEmpty() == filter.get().isEmpty())
            throw new UsageException("Give either an evaluation ID or -filter");
        List<Id> ids = arguments.stream()
                .map(prefix -> Evaluations.find(api(), prefix))
                .toList();
        if (ids.isEmpty() && !yes.get()) {
            long count = api().at("/v1/evaluations/count")
                    .with("filter", filter.get())
                    .get(ClusterBodies.Count.class)
                    .count();
            if (!terminal.confirm("Delete " + Text.count(count, "evaluation") + "?")) {
                terminal.println("Nothing was deleted");
                return 0;
            }
        }
        Response reply = api().at("/v1/evaluations").delete(new ClusterBodies.DeleteEvaluations(ids, filter.get()));
        long deleted = ids.isEmpty() ? reply.as(ClusterBodies.Count.class).count() : ids.size();
        terminal.println("Successfully deleted " + Text.count(deleted, "evaluation"));
        return 0;
    }
}
