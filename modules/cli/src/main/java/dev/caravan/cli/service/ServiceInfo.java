package dev.caravan.cli.service;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Paging;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.text.HostPort;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

final class ServiceInfo extends ApiCommand {
    private final Option<Boolean> healthy = options.flag("healthy", "List only the instances whose checks pass.");
    private final Paging paging = new Paging(options, terminal);
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    ServiceInfo(Terminal terminal) {
        super(terminal, "<service>", "Lists the instances of a service, with their addresses.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String name = arguments.getFirst();
        return paging.print(
                scope(name).at("/v1/service/{}", name).with("healthy", healthy.get()),
                format,
                ServiceRegistration.class,
                this::describe);
    }

    /** The route takes one namespace, so "*" stands for the one that has the service. */
    private ApiClient scope(String name) {
        if (!api().spansNamespaces()) return api();
        List<String> having = api().at("/v1/services").list(ClusterBodies.NamespaceServices.class).stream()
                .filter(namespace -> namespace.services().stream()
                        .anyMatch(service -> service.serviceName().equals(name)))
                .map(ClusterBodies.NamespaceServices::namespace)
                .toList();
        if (having.size() > 1)
            throw new CommandException(
                    "Service " + Text.quote(name) + " is in several namespaces: " + String.join(", ", having));
        return api().inNamespace(having.isEmpty() ? "" : having.getFirst());
    }

    private String describe(List<ServiceRegistration> found) {
        List<ServiceRegistration> instances = found.stream()
                .sorted(Comparator.comparing(ServiceRegistration::jobId))
                .toList();
        if (verbose.isOn() && !instances.isEmpty())
            return instances.stream().map(ServiceInfo::details).collect(Collectors.joining("\n\n"));
        return Table.<ServiceRegistration>of(instances)
                .column("Job ID", ServiceRegistration::jobId)
                .column("Address", ServiceInfo::address)
                .column("Tags", instance -> ServiceList.tags(instance.tags()))
                .column("Node ID", instance -> instance.nodeId().shortForm())
                .column("Alloc ID", instance -> instance.allocId().shortForm())
                .columnIf(
                        instances.stream().anyMatch(instance -> instance.checkStatus() != null),
                        "Checks",
                        instance -> requireNonNullElse(instance.checkStatus(), "none"))
                .orElse(ServiceList.NONE);
    }

    private static String details(ServiceRegistration instance) {
        return new Fields()
                .add("ID", instance.id())
                .add("Service Name", instance.serviceName())
                .add("Namespace", instance.namespace())
                .add("Job ID", instance.jobId())
                .add("Alloc ID", instance.allocId())
                .add("Node ID", instance.nodeId())
                .add("Datacenter", instance.datacenter())
                .add("Address", address(instance))
                .add("Tags", ServiceList.tags(instance.tags()))
                .addIf(instance.checkStatus() != null, "Checks", instance.checkStatus())
                .toString();
    }

    private static String address(ServiceRegistration instance) {
        return instance.port() == 0 ? instance.address() : HostPort.text(instance.address(), instance.port());
    }
}
