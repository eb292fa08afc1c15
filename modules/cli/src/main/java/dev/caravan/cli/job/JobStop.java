package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import dev.caravan.model.view.JobBodies;
import java.util.List;

/** {@code job stop}. */
public final class JobStop extends ApiCommand {
    private final Following following = new Following(options, terminal);
    private final Option<Boolean> purge = options.flag("purge", "Forget the job and its history at once.");
    private final Option<Boolean> global = options.flag("global", "Stop a multiregion job in all of its regions.");
    private final Option<Boolean> noShutdownDelay =
            options.flag("no-shutdown-delay", "Skip the job's shutdown delays.");
    private final Option<Integer> evalPriority =
            options.smallNumber("eval-priority", "priority", "The evaluation's priority, in place of the job's.");
    private final Option<Boolean> yes = options.flag("yes", "Do not ask when a job was named by only a prefix.");

    public JobStop(Terminal terminal) {
        super(
                terminal,
                "<job>...",
                "Stops jobs and all their allocations. A stopped job can be started again, unless it is purged.");
    }

    @Override
    protected int execute(List<String> arguments) {
        int status = 0;
        for (String prefix : arguments) {
            try {
                status = Math.max(status, stop(prefix));
            } catch (CommandException e) {
                terminal.error(e.getMessage());
                status = Math.max(status, 1);
            }
        }
        return status;
    }

    private int stop(String prefix) {
        FoundJob found = FoundJob.find(api(), prefix);
        if (!found.id().equals(prefix)
                && !yes.get()
                && !terminal.confirm("Stop the job " + Text.quote(found.id()) + "?")) {
            terminal.println("Cancelling job stop");
            return 0;
        }
        Id evalId = found.at("")
                .with("purge", purge.get())
                .with("global", global.get())
                .with("no_shutdown_delay", noShutdownDelay.get())
                .with("eval_priority", evalPriority.orNull())
                .delete()
                .as(JobBodies.Registered.class)
                .evalId();
        if (evalId == null) return 0;
        if (!following.isDetached()) return following.monitor(found.api()).followAlone(evalId);
        terminal.println(evalId);
        return 0;
    }
}
