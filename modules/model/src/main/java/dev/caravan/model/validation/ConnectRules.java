package dev.caravan.model.validation;

import dev.caravan.model.job.Service;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.Connect;
import dev.caravan.model.job.connect.Proxy;
import dev.caravan.model.job.connect.Upstream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The services of a group that join the mesh. */
final class ConnectRules {
    private ConnectRules() {}

    static void check(TaskGroup group, Place place) {
        Set<String> listeners = new HashSet<>();
        place.each(
                "services",
                group.services(),
                (service, inService) -> inService.in("connect", service.connect(), (connect, at) -> {
                    check(group, service, connect, at);
                    checkChecks(group, service, connect, inService);
                    for (Upstream upstream :
                            service.sidecarProxy().map(Proxy::upstreams).orElse(List.of())) {
                        String address = upstream.localBindAddress() + ":" + upstream.localBindPort()
                                + upstream.localBindSocketPath();
                        at.errorIf(
                                !listeners.add(address),
                                "",
                                "two upstreams of the group use the same address, " + address);
                    }
                }));
    }

    private static void check(TaskGroup group, Service service, Connect connect, Place place) {
        boolean sidecar = connect.sidecarService() != null;
        boolean gateway = connect.gateway() != null;
        place.errorIf(
                Stream.of(sidecar, gateway, connect.isNative())
                                .filter(chosen -> chosen)
                                .count()
                        != 1,
                "",
                "Connect needs exactly one of sidecar_service, gateway and native = true");
        place.errorIf(
                connect.isNative() && group.task(service.taskName()).isEmpty(),
                "isNative",
                "a native service must name one of the group's tasks in its task field");
        String mode = group.networks().size() == 1 ? group.networks().getFirst().mode() : "";
        boolean ownNetwork = mode.equals("bridge") || mode.startsWith("cni/");
        place.errorIf(sidecar && !ownNetwork, "", "a sidecar needs one network, with mode \"bridge\" or \"cni/*\"");
        place.errorIf(
                gateway && !ownNetwork && !mode.equals("host"),
                "",
                "a gateway needs one network, with mode \"bridge\", \"host\" or \"cni/*\"");
        place.in(
                "gateway",
                connect.gateway(),
                (kinds, at) -> at.errorIf(
                        Stream.of(kinds.ingress() != null, kinds.terminating() != null, kinds.mesh() != null)
                                        .filter(chosen -> chosen)
                                        .count()
                                != 1,
                        "",
                        "a gateway needs exactly one of ingress, terminating and mesh"));
    }

    private static void checkChecks(TaskGroup group, Service service, Connect connect, Place place) {
        boolean sidecar = connect.sidecarService() != null;
        place.each("checks", service.checks(), (check, at) -> {
            at.errorIf(
                    sidecar && check.type().equals("tcp") && check.portLabel().isEmpty(),
                    "type",
                    "a tcp check cannot reach the port of a Connect service");
            at.errorIf(check.expose() && !sidecar, "expose", "only a service with a sidecar can expose a check");
            at.errorIf(
                    check.expose()
                            && sidecar
                            && group.localPort(service.portLabel()).isEmpty(),
                    "expose",
                    "to expose a check, the service's port must be a number, or a port with a fixed number");
        });
    }
}
