package dev.caravan.cli.quota;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.hcl.source.Source;
import dev.caravan.model.quota.QuotaSpec;
import java.util.List;

final class QuotaApply extends ApiCommand {
    private final Option<Boolean> json = options.flag("json", "The file is JSON, as the API has it.");

    QuotaApply(Terminal terminal) {
        super(terminal, "<path>", """
                Creates or updates a quota from a file, or from standard input for "-". "namespace apply -quota" attaches it.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        Source source = SpecFiles.read(terminal, arguments.getFirst());
        QuotaSpec quota = json.get() ? SpecFiles.parseJson(QuotaSpec.class, source) : QuotaFile.parse(source);
        api().at("/v1/quota").put(quota);
        terminal.println("Successfully applied quota specification " + Text.quote(quota.name()) + "!");
        return 0;
    }
}
