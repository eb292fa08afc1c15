package dev.caravan.cli.variable;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Paging;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.variable.VariableMetadata;
import java.util.List;
import java.util.Map;

final class VarList extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final Paging paging = new Paging(options, terminal);
    private final VariableFormat format =
            new VariableFormat(options, terminal, List.of("table", "json", "terse", VariableFormat.TEMPLATE));

    VarList(Terminal terminal) {
        super(
                terminal,
                "[<prefix>]",
                "Lists the variables, or those whose paths begin with a prefix. Their items are not shown.");
    }

    @Override
    protected int execute(List<String> arguments) {
        ui.open("variables");
        String chosen = format.chosen();
        Response page = paging.apply(
                        api().at("/v1/vars").with("prefix", arguments.isEmpty() ? "" : arguments.getFirst()))
                .get();
        List<VariableMetadata> variables = page.asList(VariableMetadata.class);
        switch (chosen) {
            case "table" ->
                terminal.println(Table.<VariableMetadata>of(variables)
                        .column("Namespace", VariableMetadata::namespace)
                        .column("Path", VariableMetadata::path)
                        .column("Last Updated", VariableMetadata::modifyTime)
                        .orElse("No matching variables found"));
            case "terse" ->
                variables.forEach(variable -> terminal.println(
                        (api().spansNamespaces() ? variable.namespace() + "  " : "") + variable.path()));
            default ->
                format.printData(
                        chosen.equals("json") && paging.isPaged() ? withPosition(page) : page.asList(Object.class),
                        VariableMetadata.class);
        }
        if (!page.nextToken().isEmpty()) terminal.note("Next page token: " + page.nextToken());
        return 0;
    }

    private static Object withPosition(Response page) {
        return Map.of(
                "Data",
                page.asList(Object.class),
                "QueryMeta",
                Map.of("LastIndex", page.index(), "NextToken", page.nextToken()));
    }
}
