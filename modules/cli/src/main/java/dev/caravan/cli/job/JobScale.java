package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.hcl.source.Spelling;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.view.JobBodies;
import java.util.List;
import java.util.Map;

final class JobScale extends ApiCommand {
    private final Option<Long> checkIndex =
            options.number("check-index", "index", "Go on only if the job's modify index is still this one.");
    private final Following following = new Following(options, terminal);

    JobScale(Terminal terminal) {
        super(
                terminal,
                "<job> [<group>] <count>",
                "Changes a group's count. The group may be left out if the job has only one.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String count = arguments.getLast();
        if (!count.matches("[0-9]{1,9}"))
            throw new UsageException("The count must be a whole number from 0 up, not " + Text.quote(count));
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        List<String> groups =
                found.job().taskGroups().stream().map(TaskGroup::name).toList();
        if (arguments.size() == 2 && groups.size() > 1)
            throw new UsageException("Group name required: one of " + String.join(", ", groups));
        String group = arguments.size() == 2 ? groups.getFirst() : arguments.get(1);
        if (!groups.contains(group)) {
            throw new CommandException(
                    "Group " + Text.quote(group) + " not found within job." + Spelling.didYouMean(group, groups));
        }
        var request = new JobBodies.Scale(
                Integer.valueOf(count),
                Map.of("Job", found.id(), "Group", group),
                "submitted using the Caravan CLI",
                false,
                Map.of(),
                checkIndex.get());
        JobBodies.Registered reply = found.at("/scale").put(request).as(JobBodies.Registered.class);
        if (!reply.warnings().isBlank()) terminal.println(Jobs.warnings(terminal, reply.warnings()));
        return following.follow(found.api(), reply.evalId());
    }
}
