package dev.caravan.model.validation;

import dev.caravan.model.job.Port;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.Connect;
import dev.caravan.model.job.connect.Gateway;
import dev.caravan.model.job.connect.Proxy;
import dev.caravan.model.job.connect.TransparentProxy;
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
                    service.sidecarProxy()
                            .map(Proxy::transparentProxy)
                            .ifPresent(proxy -> checkTransparent(group, proxy, at));
                    at.in("gateway", connect.gateway(), ConnectRules::checkGateway);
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

    private static void checkTransparent(TaskGroup group, TransparentProxy proxy, Place place) {
        place.errorIf(
                group.services().stream()
                                .filter(service -> service.connect() != null)
                                .count()
                        > 1,
                "",
                "a group with a transparent proxy can have only one connect block");
        place.errorIf(
                !proxy.noDns() && group.networks().stream().anyMatch(network -> network.dns() != null),
                "",
                "a transparent proxy rules out network.dns, unless it has no_dns = true");
        for (String label : proxy.excludeInboundPorts()) {
            place.errorIf(
                    !Port.isNumber(label)
                            && group.ports().stream()
                                    .noneMatch(port -> port.label().equals(label)),
                    "",
                    "the transparent proxy's port " + Place.quote(label)
                            + " must be a number or one of the network's labels");
        }
        for (String uid : Stream.concat(Stream.of(proxy.uid()), proxy.excludeUids().stream())
                .toList()) {
            place.errorIf(
                    !uid.matches("[0-9]*"),
                    "",
                    "the transparent proxy's user ID " + Place.quote(uid) + " must be a number");
        }
    }

    private static void checkGateway(Gateway gateway, Place place) {
        place.in(
                "ingress",
                gateway.ingress(),
                (ingress, inIngress) -> inIngress.each("listeners", ingress.listeners(), (listener, at) -> {
                    boolean tcp = listener.protocol().equals("tcp");
                    at.errorIf(
                            tcp
                                    && listener.services().stream()
                                            .anyMatch(service -> service.name().equals("*")
                                                    || !service.hosts().isEmpty()),
                            "",
                            "a listener with protocol \"tcp\" takes neither hosts nor the service \"*\"");
                }));
        place.in(
                "terminating",
                gateway.terminating(),
                (terminating, inGateway) -> inGateway.each("services", terminating.services(), (service, at) -> {
                    at.errorIf(
                            service.certFile().isEmpty() != service.keyFile().isEmpty(),
                            "",
                            "cert_file and key_file go together");
                    at.errorIf(
                            service.caFile().isEmpty() && !(service.certFile() + service.sni()).isEmpty(),
                            "",
                            "cert_file and sni need ca_file");
                }));
    }
}
