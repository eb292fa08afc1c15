package dev.caravan.node.service;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckRestart;
import dev.caravan.model.job.Service;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.node.environment.Environment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The services and checks that an allocation should have now, gathered from its group and its running tasks. */
public final class ServicePlan {
    private final Allocation allocation;
    private final Map<String, ServiceInstance> instances = new LinkedHashMap<>();
    private final List<PlannedCheck> checks = new ArrayList<>();

    private record Endpoint(String address, int port) {}

    public ServicePlan(Allocation allocation) {
        this.allocation = allocation;
    }

    /** Why this service cannot be offered here, if it cannot. */
    public static Optional<String> obstacle(Service service) {
        if (service.usesConsul()) {
            return Optional.of(
                    "service \"%s\" uses Consul, which Caravan does not support yet; set provider = \"nomad\""
                            .formatted(service.name()));
        }
        return Stream.concat(
                        Stream.of(service.addressMode()),
                        service.checks().stream().map(Check::addressMode))
                .filter(mode -> !Set.of("", "auto", "host").contains(mode))
                .findFirst()
                .map(mode -> "service \"%s\" has address_mode \"%s\", but the allocation has no network of its own"
                        .formatted(service.name(), mode));
    }

    /** Adds the services of a task, or with an empty {@code task} those of the group. */
    public void add(String task, List<Service> services, Environment environment) {
        for (Service service : services) {
            if (obstacle(service).isPresent()) continue;
            String name = environment.fill(service.name());
            String label = environment.fill(service.portLabel());
            String address = environment.fill(service.address());
            boolean canary = allocation.isCanary() && !service.canaryTags().isEmpty();
            List<String> tags = environment.fill(canary ? service.canaryTags() : service.tags());
            String owner = task.isEmpty() ? "group-" + allocation.taskGroup() : task;
            String id = unique("_nomad-task-" + allocation.id() + "-" + owner + "-" + name + "-" + label);
            Endpoint endpoint = endpoint(task, label, address);
            instances.put(id, new ServiceInstance(id, name, tags, endpoint.address, endpoint.port));
            for (Check written : service.checks()) {
                Check check = fill(written, name, environment);
                Endpoint target = endpoint(task, check.portLabel().isEmpty() ? label : check.portLabel(), address);
                CheckRestart restart = check.checkRestart() == null ? service.checkRestart() : check.checkRestart();
                String restarts = Stream.of(task, check.taskName(), service.taskName())
                        .filter(t -> !t.isEmpty())
                        .findFirst()
                        .orElse("");
                String checkId =
                        Id.hashOf(id + JsonCodec.writeString(check)).toString().replace("-", "");
                checks.add(new PlannedCheck(
                        checkId, allocation.name(), task, name, check, target.address, target.port, restart, restarts));
            }
        }
    }

    public List<ServiceInstance> instances() {
        return List.copyOf(instances.values());
    }

    List<PlannedCheck> checks() {
        return checks;
    }

    /** Services may differ in nothing but their tags, and each is listed. */
    private String unique(String id) {
        String candidate = id;
        for (int n = 2; instances.containsKey(candidate); n++) candidate = id + "-" + n;
        return candidate;
    }

    private Endpoint endpoint(String task, String label, String ownAddress) {
        for (AllocatedPort port : allocation.resources().ports()) {
            if (port.label().equals(label)
                    && (port.task().isEmpty() || port.task().equals(task))) {
                return new Endpoint(ownAddress.isEmpty() ? port.hostIp() : ownAddress, port.value());
            }
        }
        return new Endpoint(ownAddress, label.matches("[0-9]{1,5}") ? Integer.parseInt(label) : 0);
    }

    private static Check fill(Check check, String service, Environment environment) {
        var header = new TreeMap<String, List<String>>();
        check.header().forEach((name, values) -> header.put(environment.fill(name), environment.fill(values)));
        return check.with()
                .name(check.name().isEmpty() ? "service: \"" + service + "\" check" : environment.fill(check.name()))
                .portLabel(environment.fill(check.portLabel()))
                .protocol(environment.fill(check.protocol()))
                .method(environment.fill(check.method()))
                .path(environment.fill(check.path()))
                .body(environment.fill(check.body()))
                .header(header)
                .build();
    }
}
