package dev.caravan.model.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.job.Check;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.Connect;
import dev.caravan.model.job.connect.Expose;
import dev.caravan.model.job.connect.Proxy;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.schema.Defaults;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;

/** Opens a path through the sidecar proxy, and if need be a port, for each check that says {@code expose = true}. */
final class ExposedChecks {
    private static final int HASH_DIGITS = 6;

    private ExposedChecks() {}

    static TaskGroup addTo(TaskGroup group) {
        if (group.networks().isEmpty()) {
            return group;
        }
        List<String> newPorts = new ArrayList<>();
        List<Service> services = new ArrayList<>();
        for (Service service : group.services()) {
            services.add(expose(group, service, newPorts));
        }
        return DynamicPorts.addTo(group.withServices(services), newPorts);
    }

    private static Service expose(TaskGroup group, Service service, List<String> newPorts) {
        Connect connect = service.connect();
        SidecarService sidecar = connect == null ? null : connect.sidecarService();
        OptionalInt localPort = group.localPort(service.portLabel());
        if (connect == null
                || sidecar == null
                || localPort.isEmpty()
                || service.checks().stream().noneMatch(Check::expose)) {
            return service;
        }
        Proxy proxy = requireNonNullElse(sidecar.proxy(), Defaults.empty(Proxy.class));
        Expose declared = proxy.expose();
        List<Expose.ExposedPath> paths = new ArrayList<>(declared == null ? List.of() : declared.paths());
        List<Check> checks = new ArrayList<>();
        for (Check check : service.checks()) {
            if (!check.expose() || !check.path().startsWith("/")) {
                checks.add(check);
                continue;
            }
            String port = check.portLabel().isEmpty() ? portLabel(service, check) : check.portLabel();
            if (check.portLabel().isEmpty()) {
                newPorts.add(port);
            }
            checks.add(check.withPortLabel(port));
            var path = new Expose.ExposedPath(check.path(), check.protocol(), localPort.getAsInt(), port);
            if (!paths.contains(path)) {
                paths.add(path);
            }
        }
        return service.withChecks(checks)
                .withConnect(connect.withSidecarService(sidecar.withProxy(proxy.withExpose(new Expose(paths)))));
    }

    /** The same for the same check, so that submitting a job again changes nothing. */
    private static String portLabel(Service service, Check check) {
        byte[] identity =
                String.join("\0", check.name(), check.type(), check.path()).getBytes(UTF_8);
        return "svc_" + service.name() + "_ck_"
                + UUID.nameUUIDFromBytes(identity).toString().substring(0, HASH_DIGITS);
    }
}
