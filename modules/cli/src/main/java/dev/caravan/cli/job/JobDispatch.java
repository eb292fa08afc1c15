package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Bytes;
import dev.caravan.model.view.JobBodies;
import java.util.List;
import java.util.Map;

final class JobDispatch extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final Option<Map<String, String>> meta =
            options.pairs("meta", "Set a key that the job's parameterized block allows.");
    private final Option<String> token =
            options.text("idempotency-token", "token", "Launch nothing if a child with this token exists.");
    private final Option<String> idPrefix = options.text("id-prefix-template", "text", "Put this into the child's ID.");
    private final Option<Integer> priority =
            options.smallNumber("priority", "priority", "The child's priority, in place of the job's.");
    private final Following following = new Following(options, terminal);
    private final Waiting waiting = new Waiting(options, terminal, following);

    JobDispatch(Terminal terminal) {
        super(
                terminal,
                "<job> [<payload>]",
                "Launches a child of a parameterized job. The payload is a file, or \"-\" for standard input.\n"
                        + Waiting.ABOUT_STATUS);
    }

    @Override
    protected int execute(List<String> arguments) {
        Bytes payload = arguments.size() > 1 ? Bytes.copyOf(terminal.read(arguments.get(1))) : Bytes.EMPTY;
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        if (waiting.isWanted() && found.job().isPeriodic())
            throw new CommandException(
                    "Nothing was dispatched: the child would be periodic, so -wait has no work to follow");
        JobBodies.Dispatched child = found.at("/dispatch")
                .with("idempotency_token", token.get())
                .put(new JobBodies.Dispatch(payload, meta.get(), idPrefix.get(), priority.get()))
                .as(JobBodies.Dispatched.class);
        ui.openJob(child.dispatchedJobId(), api().namespace());
        terminal.println(new Fields()
                .add("Dispatched Job ID", child.dispatchedJobId())
                .addIf(child.queuePosition() > 0, "Queue Position", child.queuePosition())
                .addIf(
                        child.evalId() != null,
                        "Evaluation ID",
                        following.verbose().id(child.evalId())));
        if (waiting.isWanted())
            return waiting.follow(found.api(), child.dispatchedJobId(), child.jobCreateIndex(), child.index());
        if (child.evalId() == null || following.isDetached()) return 0;
        terminal.println("");
        return following.follow(found.api(), child.evalId());
    }
}
