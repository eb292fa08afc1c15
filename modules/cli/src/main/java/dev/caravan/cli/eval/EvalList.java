package dev.caravan.cli.eval;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Paging;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.eval.Evaluation;
import java.util.Comparator;
import java.util.List;

final class EvalList extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final Option<String> job = options.text("job", "id", "List only those of this job.");
    private final Option<String> status = options.text("status", "status", "List only those with this status.");
    private final Paging paging = new Paging(options, terminal);
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    EvalList(Terminal terminal) {
        super(terminal, "", "Lists evaluations, the latest first within a page.");
    }

    @Override
    protected int execute(List<String> arguments) {
        ui.open("evaluations");
        Call list = api().at("/v1/evaluations").with("job", job.get()).with("status", status.get());
        return paging.print(list, format, Evaluation.class, found -> {
            List<Evaluation> latestFirst = found.stream()
                    .sorted(Comparator.comparingLong(Evaluation::createIndex).reversed())
                    .toList();
            return Evaluations.table(latestFirst, verbose).orElse("No evals found");
        });
    }
}
