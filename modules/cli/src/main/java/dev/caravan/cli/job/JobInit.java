package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableMetadata;
import java.util.List;

final class JobInit extends ApiCommand {
    private static final String TEMPLATES = "nomad/job-templates/";

    private final Option<Boolean> brief = options.flag("short", "Leave out the comments.");
    private final Option<Boolean> connect =
            options.flag("connect", "Write an example that uses Consul's service mesh.");
    private final Option<String> template =
            options.text("template", "name", "Write the item \"template\" of the variable " + TEMPLATES + "NAME.");
    private final Option<Boolean> listTemplates =
            options.flag("list-templates", "List the names that -template takes.");

    JobInit(Terminal terminal) {
        super(terminal, "[<file>]", "Writes an example job to edit, by default to example.nomad.hcl.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (listTemplates.get()) {
            List<VariableMetadata> found =
                    api().at("/v1/vars").with("prefix", TEMPLATES).list(VariableMetadata.class);
            if (found.isEmpty()) throw new CommandException("There are no variables under " + TEMPLATES);
            found.forEach(variable -> terminal.println(variable.path().substring(TEMPLATES.length())));
            return 0;
        }
        String path = arguments.isEmpty() ? "example.nomad.hcl" : arguments.getFirst();
        SpecFiles.create(path, template.isGiven() ? storedTemplate() : example());
        terminal.println("Example job file written to " + path);
        return 0;
    }

    private String example() {
        String text = SpecFiles.example(JobInit.class, connect.get() ? "connect.nomad.hcl" : "example.nomad.hcl");
        return brief.get() ? text.replaceAll("(?m)^ *#.*\n", "") : text;
    }

    private String storedTemplate() {
        String path = TEMPLATES + template.get();
        return api().under("/v1/var/", path)
                .find(Variable.class)
                .map(variable -> variable.items().get("template"))
                .orElseThrow(() -> new CommandException("There is no variable " + path + " with an item \"template\""));
    }
}
