package dev.caravan.cli.service;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.service.ServiceStub;
import dev.caravan.model.view.ClusterBodies.NamespaceServices;
import java.util.Comparator;
import java.util.List;

final class ServiceList extends ApiCommand {
    static final String NONE = "No service registrations found";

    private record Row(String namespace, ServiceStub service) {}

    private final DataFormat format = new DataFormat(options, terminal);

    ServiceList(Terminal terminal) {
        super(terminal, "", "Lists the services with the provider \"nomad\".");
    }

    static String tags(List<String> tags) {
        return "[" + String.join(",", tags) + "]";
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printList(api().at("/v1/services").get(), NamespaceServices.class, this::table);
    }

    private String table(List<NamespaceServices> namespaces) {
        List<Row> rows = namespaces.stream()
                .flatMap(namespace ->
                        namespace.services().stream().map(service -> new Row(namespace.namespace(), service)))
                .sorted(Comparator.comparing(Row::namespace)
                        .thenComparing(row -> row.service().serviceName()))
                .toList();
        return Table.<Row>of(rows)
                .column("Service Name", row -> row.service().serviceName())
                .columnIf(api().spansNamespaces(), "Namespace", Row::namespace)
                .column(
                        "Tags",
                        row -> tags(row.service().tags().stream().sorted().toList()))
                .orElse(NONE);
    }
}
