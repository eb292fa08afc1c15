package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.view.JobBodies;
import java.util.List;

final class JobEval extends ApiCommand {
    private final Option<Boolean> forceReschedule =
            options.flag("force-reschedule", "Replace failed allocations now, whatever their reschedule policy says.");
    private final Following following = new Following(options, terminal);

    JobEval(Terminal terminal) {
        super(terminal, "<job>", "Has the scheduler look at a job again.");
    }

    @Override
    protected int execute(List<String> arguments) {
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        var request = new JobBodies.Evaluate(new JobBodies.EvalOptions(forceReschedule.get()));
        Id evalId = found.at("/evaluate")
                .put(found.naming(request))
                .as(JobBodies.Registered.class)
                .evalId();
        if (!following.isDetached() || evalId == null) return following.follow(found.api(), evalId);
        terminal.println("Created eval ID: " + following.verbose().quoted(evalId));
        return 0;
    }
}
