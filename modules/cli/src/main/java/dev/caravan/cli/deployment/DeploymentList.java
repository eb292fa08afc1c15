package dev.caravan.cli.deployment;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Paging;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.deployment.Deployment;
import java.util.List;

final class DeploymentList extends ApiCommand {
    private final Paging paging = new Paging(options, terminal);
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    DeploymentList(Terminal terminal) {
        super(terminal, "", "Lists deployments, the latest first.");
    }

    @Override
    protected int execute(List<String> arguments) {
        return paging.print(
                api().at("/v1/deployments"), format, Deployment.class, found -> Deployments.table(found, verbose));
    }
}
