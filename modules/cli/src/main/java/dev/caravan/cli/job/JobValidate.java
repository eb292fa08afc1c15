package dev.caravan.cli.job;

import dev.caravan.cli.client.UnreachableException;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.validation.Problems;
import dev.caravan.model.view.JobBodies;
import java.util.List;
import java.util.Map;

final class JobValidate extends ApiCommand {
    private final JobFileOptions files = new JobFileOptions(options, terminal);

    JobValidate(Terminal terminal) {
        super(terminal, "<path>", """
                Checks a job file for errors. If an agent answers, its cluster's limits apply; otherwise the defaults do.

                """ + JobFileOptions.ABOUT_PATH);
    }

    @Override
    protected int execute(List<String> arguments) {
        LocalJob local = files.read(arguments.getFirst());
        String warnings;
        try {
            warnings = askAgent(local);
        } catch (UnreachableException e) {
            terminal.warn(e.getMessage() + ". Checking against the default limits.");
            Problems problems = local.check();
            if (problems.hasErrors()) throw invalid(local.file().explain(problems.errors()));
            warnings = problems.warningText();
        }
        if (!warnings.isBlank()) terminal.println(Jobs.warnings(terminal, warnings));
        terminal.println(terminal.paint(Style.GREEN, "Job validation successful"));
        return 0;
    }

    private String askAgent(LocalJob local) {
        JobBodies.Validated verdict = local.scope(api())
                .at("/v1/validate/job")
                .put(Map.of("Job", local.job()))
                .as(JobBodies.Validated.class);
        if (!verdict.error().isEmpty())
            throw invalid(local.locate(verdict.error()).orElse(verdict.error().strip()));
        return verdict.warnings();
    }

    private static CommandException invalid(String problems) {
        return new CommandException("Job validation errors:\n" + problems);
    }
}
