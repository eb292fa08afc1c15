package dev.caravan.api.service;

import static dev.caravan.acl.Capability.DELETE_SERVICE_REGISTRATION;
import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.acl.Capability.SUBMIT_JOB;
import static dev.caravan.api.http.Permission.inNamespace;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.ServiceKey;
import dev.caravan.state.State;
import dev.caravan.state.command.AllocationCommand;
import java.util.List;

/** Reading the catalog, and taking a service out of it. */
public record ServiceRoutes(Server server, Reads reads) {
    private static final Permission ANY_WORKLOAD = request -> request.acl().isOfWorkload();

    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/services",
                        ANY_WORKLOAD.or(Permission.listing(READ_JOB)),
                        reads.of(WatchKey.Any.SERVICES, ServiceRoutes::names)),
                Route.get(
                        "/v1/service/:name",
                        ANY_WORKLOAD.or(inNamespace(READ_JOB)),
                        reads.of(
                                request ->
                                        List.of(new WatchKey.OfService(request.namespace(), request.variable("name"))),
                                ServiceRoutes::instances)),
                Route.delete("/v1/service/:name/*id", inNamespace(SUBMIT_JOB, DELETE_SERVICE_REGISTRATION), request -> {
                    var delete = new AllocationCommand.DeleteService(
                            request.namespace(), request.variable("name"), request.variable("id"));
                    return Reply.done(server.submit(delete));
                }),
                Route.get(
                        "/v1/job/*job/services",
                        inNamespace(READ_JOB),
                        reads.ofJob((request, state) -> state.jobs().get(request.jobKey()) == null
                                ? Found.missing(state.jobs(), "job")
                                : of(state, state.allocationsOf(request.jobKey())))),
                Route.get(
                        "/v1/allocation/:id/services",
                        reads.onAllocation(READ_JOB),
                        reads.ofId(
                                "alloc",
                                (request, state) -> state.allocations()
                                        .find(request.id("alloc"))
                                        .map(allocation -> of(state, List.of(allocation)))
                                        .orElse(Found.missing(state.allocations(), "alloc")))));
    }

    private static Found names(Request request, State state) {
        return Found.of(
                state.services().index(),
                state.namespaces()
                        .all()
                        .map(Namespace::name)
                        .filter(request::asksFor)
                        .filter(namespace ->
                                request.acl().isOfWorkload() || request.acl().allows(namespace, READ_JOB))
                        .map(namespace ->
                                new ClusterBodies.NamespaceServices(namespace, state.serviceNamesIn(namespace)))
                        .filter(listed -> !listed.services().isEmpty()));
    }

    private static Found of(State state, List<Allocation> allocations) {
        List<ServiceRegistration> listed = allocations.stream()
                .flatMap(allocation -> allocation.report().services().stream()
                        .map(service ->
                                new ServiceKey(allocation.job().namespace(), service.serviceName(), service.id())))
                .flatMap(key -> state.services().find(key).stream())
                .toList();
        return Found.rows(state.services(), listed, ServiceRegistration::modifyIndex, each -> each);
    }

    private static Found instances(Request request, State state) {
        List<ServiceRegistration> all = state.instancesOf(request.namespace(), request.variable("name"));
        long index = state.services().indexOf(all, ServiceRegistration::modifyIndex);
        boolean onlyPassing = request.isOn("healthy");
        var listing = Listing.sorted(
                () -> all.stream().filter(instance -> !onlyPassing || instance.isPassing()),
                ServiceRegistration::id,
                false);
        String choice = request.param("choose");
        if (choice.isEmpty()) return listing.page(index, each -> each, each -> each);
        if (!choice.matches("(?s)[0-9]{1,9}\\|.+")) {
            throw HttpError.badRequest("choose must be a number and a key, as in choose=2|abc123");
        }
        String[] parts = choice.split("\\|", 2);
        List<ServiceRegistration> matching =
                listing.matching(request.param("filter"), "", each -> each).toList();
        return Found.of(index, ServiceRegistration.choose(matching, Integer.parseInt(parts[0]), parts[1]));
    }
}
