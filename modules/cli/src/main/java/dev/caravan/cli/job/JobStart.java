package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import dev.caravan.model.job.Submission;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.JobView;
import java.util.List;

final class JobStart extends ApiCommand {
    private final Following following = new Following(options, terminal);

    JobStart(Terminal terminal) {
        super(terminal, "<job>", "Starts a stopped job again, as it was before it was stopped.");
    }

    @Override
    protected int execute(List<String> arguments) {
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        if (!found.job().stop()) throw new CommandException("Job " + Text.quote(found.id()) + " has not been stopped");
        JobView last = found.at("/versions").get(JobBodies.Versions.class).versions().stream()
                .filter(version -> !version.job().stop())
                .findFirst()
                .orElse(found.view());
        Submission submission = found.at("/submission")
                .with("version", last.version())
                .find(Submission.class)
                .orElse(null);
        var request = new JobBodies.Register(
                last.job().withStop(false), submission, true, found.view().jobModifyIndex(), false, false, 0);
        Id evalId = found.api()
                .at("/v1/jobs")
                .put(request)
                .as(JobBodies.Registered.class)
                .evalId();
        if (evalId == null || following.isDetached()) terminal.println("Job start successful");
        return following.follow(found.api(), evalId);
    }
}
