package dev.caravan.cli.quota;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class QuotaInit extends Command {
    private final Option<Boolean> json = options.flag("json", "Write JSON, and not HCL.");

    QuotaInit(Terminal terminal) {
        super(terminal, "[<file>]", "Writes an example of a quota to edit, by default to spec.hcl.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String example = json.get() ? "spec.json" : "spec.hcl";
        String path = arguments.isEmpty() ? example : arguments.getFirst();
        SpecFiles.create(path, SpecFiles.example(QuotaInit.class, example));
        terminal.println("Example quota specification written to " + path);
        return 0;
    }
}
