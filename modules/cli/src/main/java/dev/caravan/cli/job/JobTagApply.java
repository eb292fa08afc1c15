package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.view.JobBodies;
import java.util.List;

final class JobTagApply extends ApiCommand {
    private final Option<String> name =
            options.text("name", "name", "The tag, which must be new to the job. Required.");
    private final Option<String> description = options.text("description", "text", "A note on the version.");
    private final Option<Long> version =
            options.number("version", "number", "Tag this version in place of the current one.");

    JobTagApply(Terminal terminal) {
        super(
                terminal,
                "<job>",
                "Gives a version of a job a name, by which it can be compared and reverted to. A tagged version is never dropped.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (name.get().isEmpty()) throw new UsageException("-name is required");
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        long number = version.orElse(found.view().version());
        found.api()
                .at("/v1/job/{}/versions/{}/tag", found.id(), name.get())
                .put(new JobBodies.Tag(number, description.get()));
        terminal.println("Job version " + number + " tagged with name " + Text.quote(name.get()));
        return 0;
    }
}
