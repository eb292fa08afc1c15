package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.view.JobBodies;
import java.util.List;

final class JobRevert extends ApiCommand {
    private final Following following = new Following(options, terminal);

    JobRevert(Terminal terminal) {
        super(terminal, "<job> <version|tag>", "Registers an earlier version of a job as its newest.");
    }

    @Override
    protected int execute(List<String> arguments) {
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        var request = new JobBodies.Revert(versionOf(found, arguments.getLast()), null);
        return following.follow(
                found.api(),
                found.at("/revert")
                        .put(found.naming(request))
                        .as(JobBodies.Registered.class)
                        .evalId());
    }

    private static long versionOf(FoundJob found, String numberOrTag) {
        if (numberOrTag.matches("[0-9]{1,18}")) return Long.parseLong(numberOrTag);
        return found.at("/versions").get(JobBodies.Versions.class).versions().stream()
                .filter(version -> version.versionTag() != null
                        && version.versionTag().name().equals(numberOrTag))
                .findFirst()
                .orElseThrow(() -> new CommandException(
                        "Job " + Text.quote(found.id()) + " has no version tagged " + Text.quote(numberOrTag)))
                .version();
    }
}
