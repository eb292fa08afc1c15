package dev.caravan.node.service;

import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.consul.Registration;
import dev.caravan.model.Durations;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.Fields;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.Service;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.node.environment.Environment;
import dev.caravan.text.HostPort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A service for Consul with everything interpolated, which lacks only its token.
 *
 * @param spec as the job has it
 * @param body what Consul is sent
 * @param checks by their IDs in Consul; a sidecar's own are not among them
 * @param listeningCheck the ID of the check on its sidecar's port, if there is one
 */
public record ConsulService(
        String id,
        Service spec,
        Map<String, Object> body,
        Map<String, PlannedCheck> checks,
        @Nullable String listeningCheck) {
    /** A script has this long, beyond its interval, before Consul takes its silence for failure. */
    private static final Duration SCRIPT_SLACK = Duration.ofSeconds(31);

    static ConsulService of(
            ServiceInstance instance,
            Service spec,
            List<PlannedCheck> planned,
            Allocation allocation,
            Environment environment) {
        var checks = new LinkedHashMap<String, PlannedCheck>();
        var definitions = new ArrayList<Map<String, Object>>();
        for (PlannedCheck check : planned) {
            Fields definition = definition(check, environment);
            String id = Registration.checkId(instance.id(), List.of(check.id(), definition.toMap()));
            if (checks.put(id, check) == null)
                definitions.add(definition.put("CheckID", id).toMap());
        }
        boolean canary = allocation.isCanary() && !spec.canaryMeta().isEmpty();
        Map<String, String> meta = fill(canary ? spec.canaryMeta() : spec.meta(), environment);
        meta.put("external-source", "nomad");
        var tagged = new TreeMap<String, Object>();
        fill(spec.taggedAddresses(), environment)
                .forEach((name, address) -> tagged.put(name, tagged(address, instance.port())));
        Fields body = new Fields()
                .put("ID", instance.id())
                .put("Name", instance.serviceName())
                .put("Kind", spec.kind())
                .put("Address", instance.address())
                .put("Port", instance.port())
                .put("Tags", instance.tags())
                .put("EnableTagOverride", spec.enableTagOverride())
                .put("Meta", meta)
                .put("TaggedAddresses", tagged)
                .put("Checks", definitions);
        Service.Weights weights = spec.weights();
        if (weights != null)
            body.put("Weights", new Fields().put("Passing", weights.passing()).put("Warning", weights.warning()));
        var mesh = new MeshRegistration(instance.id(), spec, allocation, environment);
        mesh.addTo(body);
        return new ConsulService(instance.id(), spec, body.toMap(), checks, mesh.listeningCheck());
    }

    Registration withToken(String token) {
        var ids = new TreeSet<>(checks.keySet());
        if (listeningCheck != null) ids.add(listeningCheck);
        return new Registration(id, new Caller(token, spec.namespace()), body, ids);
    }

    static Map<String, String> fill(Map<String, String> map, Environment environment) {
        var filled = new TreeMap<String, String>();
        map.forEach((key, value) -> filled.put(environment.fill(key), environment.fill(value)));
        return filled;
    }

    /** An address may bring a port of its own. */
    private static Map<String, Object> tagged(String address, int port) {
        HostPort parsed;
        try {
            parsed = HostPort.parse(address, port);
        } catch (IllegalArgumentException _) {
            parsed = new HostPort(address, port);
        }
        return new Fields()
                .put("Address", parsed.host())
                .put("Port", parsed.port())
                .toMap();
    }

    private static Fields definition(PlannedCheck planned, Environment environment) {
        Check check = planned.check();
        Fields fields = new Fields()
                .put("Name", check.name())
                .put("Notes", environment.fill(check.notes()))
                .put("Status", check.initialStatus())
                .put("Timeout", Durations.format(check.timeout()))
                .put("SuccessBeforePassing", check.successBeforePassing())
                .put("FailuresBeforeWarning", check.failuresBeforeWarning())
                .put("FailuresBeforeCritical", check.failuresBeforeCritical());
        if (check.typeKind() == Check.Type.SCRIPT)
            return fields.put("TTL", Durations.format(check.interval().plus(SCRIPT_SLACK)));
        String target =
                new HostPort(planned.address().isEmpty() ? "127.0.0.1" : planned.address(), planned.port()).toString();
        fields.put("Interval", Durations.format(check.interval()));
        if (check.typeKind() == Check.Type.TCP) return fields.put("TCP", target);
        fields.put("TLSSkipVerify", check.tlsSkipVerify())
                .put("TLSServerName", environment.fill(check.tlsServerName()));
        if (check.typeKind() == Check.Type.GRPC) {
            String service = environment.fill(check.grpcService());
            return fields.put("GRPC", service.isEmpty() ? target : target + "/" + service)
                    .put("GRPCUseTLS", check.grpcUseTls());
        }
        String scheme = check.protocol().isEmpty() ? "http" : check.protocol();
        return fields.put("HTTP", scheme + "://" + target + (check.path().startsWith("/") ? "" : "/") + check.path())
                .put("Method", check.method())
                .put("Header", check.header())
                .put("Body", check.body());
    }
}
