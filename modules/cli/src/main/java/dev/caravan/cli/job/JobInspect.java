package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Submission;
import dev.caravan.model.view.JobStub;
import dev.caravan.model.view.JobView;
import java.util.List;
import java.util.Map;

final class JobInspect extends ApiCommand {
    private final Option<Long> version =
            options.number("version", "number", "Print this version in place of the current one.");
    private final Option<Boolean> hcl = options.flag("hcl", "Print the file that the job was submitted as.");
    private final Option<Boolean> withVars =
            options.flag("with-vars", "With -hcl, also print its variables, on standard error.");
    private final DataFormat format = new DataFormat(options, terminal);

    JobInspect(Terminal terminal) {
        super(terminal, "[<job>]", """
                Prints a job as JSON that "job run -json" takes. With -json or -t and no argument, prints the list of jobs.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (withVars.get() && !hcl.get()) throw new UsageException("-with-vars needs -hcl");
        if (hcl.get() && format.isChosen()) throw new UsageException("-hcl cannot be used with -json or -t");
        if (arguments.isEmpty()) {
            if (!format.isChosen()) throw new UsageException("This command takes a job, unless -json or -t is given");
            return format.print(api().at("/v1/jobs").list(Object.class), JobStub.class);
        }
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        if (hcl.get()) return printSource(found);
        Object job = version.isGiven()
                ? JobHistory.pick(JobHistory.trees(found.at("/versions").get()), version.get(), found)
                : found.reply().as(Object.class);
        if (format.isChosen()) return format.print(job, JobView.class);
        terminal.println(JsonCodec.writePretty(Map.of("Job", job)));
        return 0;
    }

    private int printSource(FoundJob found) {
        long number = version.orElse(found.view().version());
        Submission submission = found.at("/submission")
                .with("version", number)
                .find(Submission.class)
                .orElseThrow(() -> new CommandException(
                        "No source is stored for version " + number + " of job " + Text.quote(found.id())));
        terminal.println(submission.source());
        if (withVars.get()) {
            submission
                    .variableFlags()
                    .forEach((name, value) -> terminal.note(Text.shellWord("-var=" + name + "=" + value)));
            if (!submission.variables().isEmpty()) terminal.note(submission.variables());
        }
        return 0;
    }
}
