package dev.caravan.cli.namespace;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.quota.QuotaReport;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.quota.QuotaSpec;
import java.util.List;

final class NamespaceStatus extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    NamespaceStatus(Terminal terminal) {
        super(terminal, "<namespace>", "Shows a namespace, and what its jobs may use.");
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printOne(NamespaceList.find(api(), arguments.getFirst()), Namespace.class, this::show);
    }

    private void show(Namespace namespace) {
        var limits = requireNonNullElse(
                namespace.capabilities(), new Namespace.Capabilities(List.of(), List.of(), List.of(), List.of()));
        terminal.println(new Fields()
                .add("Name", namespace.name())
                .add("Description", namespace.description())
                .add("Quota", namespace.quota())
                .add("Enabled Drivers", orAll(limits.enabledTaskDrivers()))
                .add("Disabled Drivers", limits.disabledTaskDrivers())
                .add("Enabled Network Modes", orAll(limits.enabledNetworkModes()))
                .add("Disabled Network Modes", limits.disabledNetworkModes()));
        if (!namespace.meta().isEmpty()) terminal.section("Metadata", Fields.of(namespace.meta()));
        if (!namespace.quota().isEmpty())
            new QuotaReport(api(), api().at("/v1/quota/{}", namespace.quota()).get(QuotaSpec.class)).show(terminal);
        Namespace.NodePoolConfiguration pools = namespace.nodePoolConfiguration();
        if (pools != null) {
            terminal.section(
                    "Node Pool Configuration",
                    new Fields()
                            .add("Default", pools.defaultPool())
                            .add("Allowed", orAll(pools.allowed()))
                            .add("Denied", pools.denied()));
        }
    }

    private static List<String> orAll(List<String> allowed) {
        return allowed.isEmpty() ? List.of("*") : allowed;
    }
}
