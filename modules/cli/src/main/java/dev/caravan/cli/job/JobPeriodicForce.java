package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.view.JobBodies;
import java.util.List;

final class JobPeriodicForce extends ApiCommand {
    private final Following following = new Following(options, terminal);

    JobPeriodicForce(Terminal terminal) {
        super(terminal, "<job>", "Launches a child of a periodic job now, even if the job prohibits overlap.");
    }

    @Override
    protected int execute(List<String> arguments) {
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        Id evalId =
                found.at("/periodic/force").put().as(JobBodies.Registered.class).evalId();
        if (following.isDetached()) terminal.println("Force periodic successful");
        return following.follow(found.api(), evalId);
    }
}
