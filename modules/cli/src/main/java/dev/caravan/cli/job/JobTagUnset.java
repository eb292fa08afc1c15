package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.util.List;

final class JobTagUnset extends ApiCommand {
    private final Option<String> name = options.text("name", "name", "The tag to remove. Required.");

    JobTagUnset(Terminal terminal) {
        super(terminal, "<job>", "Removes a tag from the version that has it.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (name.get().isEmpty()) throw new UsageException("-name is required");
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        found.api().at("/v1/job/{}/versions/{}/tag", found.id(), name.get()).delete();
        terminal.println("Tag " + Text.quote(name.get()) + " removed from job " + Text.quote(found.id()));
        return 0;
    }
}
