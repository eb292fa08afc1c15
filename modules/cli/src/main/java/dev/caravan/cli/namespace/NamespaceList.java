package dev.caravan.cli.namespace;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.namespace.Namespace;
import java.util.List;

final class NamespaceList extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    NamespaceList(Terminal terminal) {
        super(terminal, "", "Lists the namespaces.");
    }

    /** The namespace that a prefix stands for. */
    static Response find(ApiClient api, String prefix) {
        List<Namespace> matches =
                api.at("/v1/namespaces").with("prefix", prefix).list(Namespace.class);
        return api.at(
                        "/v1/namespace/{}",
                        Prefixes.byName("namespace", prefix, matches, Namespace::name, NamespaceList::table)
                                .name())
                .get();
    }

    private static String table(List<Namespace> namespaces) {
        return Table.<Namespace>of(namespaces)
                .column("Name", Namespace::name)
                .column("Description", Namespace::description)
                .orElse("No namespaces found");
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printList(api().at("/v1/namespaces").get(), Namespace.class, NamespaceList::table);
    }
}
