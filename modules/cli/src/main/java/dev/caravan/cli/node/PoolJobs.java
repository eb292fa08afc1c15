package dev.caravan.cli.node;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Paging;
import dev.caravan.cli.job.Jobs;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.JobStub;
import java.util.List;

final class PoolJobs extends ApiCommand {
    private final Paging paging = new Paging(options, terminal);
    private final DataFormat format = new DataFormat(options, terminal);

    PoolJobs(Terminal terminal) {
        super(terminal, "<pool>", "Lists the jobs in a node pool.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Call list = api().at("/v1/node/pool/{}/jobs", PoolList.find(api(), arguments.getFirst()));
        return paging.print(
                list,
                format,
                JobStub.class,
                jobs -> Jobs.table(jobs, api().spansNamespaces()).orElse("No jobs"));
    }
}
