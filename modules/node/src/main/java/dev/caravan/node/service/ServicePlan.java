package dev.caravan.node.service;

import dev.caravan.drivers.TaskAddress;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckRestart;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.node.environment.Environment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The services and checks that an allocation should have now, gathered from its group and its running tasks. */
public final class ServicePlan {
    private final Allocation allocation;
    private final Map<String, ServiceInstance> instances = new LinkedHashMap<>();
    private final List<PlannedCheck> checks = new ArrayList<>();
    private final Map<String, ConsulService> inConsul = new LinkedHashMap<>();

    private record Endpoint(String address, int port) {}

    public ServicePlan(Allocation allocation) {
        this.allocation = allocation;
    }

    /** Why this service cannot be offered here, if it cannot. */
    public static Optional<String> obstacle(Service service, TaskGroup group) {
        if (service.usesConsul() && !service.cluster().equals("default")) {
            return Optional.of("service \"%s\" is for the Consul cluster \"%s\", but there is only \"default\""
                    .formatted(service.name(), service.cluster()));
        }
        return Stream.concat(
                        Stream.of(service.addressMode()),
                        service.checks().stream().map(Check::addressMode))
                .filter(mode ->
                        mode.startsWith("alloc") && group.networks().stream().allMatch(Network::usesHostNetwork))
                .findFirst()
                .map(mode -> "service \"%s\" has address_mode \"%s\", but the allocation has no network of its own"
                        .formatted(service.name(), mode));
    }

    /** Adds the services of a task, or with an empty {@code task} those of the group. {@code ofDriver} is the task's own address. */
    public void add(String task, List<Service> services, Environment environment, @Nullable TaskAddress ofDriver) {
        for (Service service : services) {
            if (obstacle(service, allocation.group()).isPresent()) continue;
            String name = environment.fill(service.name());
            String label = environment.fill(service.portLabel());
            String address = environment.fill(service.address());
            boolean canary = allocation.isCanary() && !service.canaryTags().isEmpty();
            List<String> tags = environment.fill(canary ? service.canaryTags() : service.tags());
            String owner = task.isEmpty() ? "group-" + allocation.taskGroup() : task;
            String id = unique("_nomad-task-" + allocation.id() + "-" + owner + "-" + name + "-" + label);
            boolean advertised = ofDriver != null
                    && ofDriver.advertised()
                    && service.addressMode().equals("auto")
                    && address.isEmpty();
            Endpoint endpoint = inside(advertised ? "driver" : service.addressMode(), task, label, ofDriver)
                    .orElseGet(() -> onHost(task, label, address));
            var instance = new ServiceInstance(id, name, tags, endpoint.address, endpoint.port);
            var planned = new ArrayList<PlannedCheck>();
            for (Check written : service.checks()) {
                Check check = fill(written, name, environment);
                String checked = check.portLabel().isEmpty() ? label : check.portLabel();
                Endpoint target = inside(check.addressMode(), task, checked, ofDriver)
                        .orElseGet(() -> onHost(task, checked, address));
                CheckRestart restart = check.checkRestart() == null ? service.checkRestart() : check.checkRestart();
                String restarts = Stream.of(task, check.taskName(), service.taskName())
                        .filter(t -> !t.isEmpty())
                        .findFirst()
                        .orElse("");
                String checkId =
                        Id.hashOf(id + JsonCodec.writeString(check)).toString().replace("-", "");
                planned.add(new PlannedCheck(
                        checkId,
                        id,
                        allocation.name(),
                        task,
                        name,
                        check,
                        target.address,
                        target.port,
                        restart,
                        restarts));
            }
            if (service.usesConsul()) {
                inConsul.put(id, ConsulService.of(instance, service, planned, allocation, environment));
            } else {
                instances.put(id, instance);
                checks.addAll(planned);
            }
        }
    }

    public List<ServiceInstance> instances() {
        return List.copyOf(instances.values());
    }

    public List<ConsulService> consulServices() {
        return List.copyOf(inConsul.values());
    }

    List<PlannedCheck> checks() {
        return checks;
    }

    /** Services may differ in nothing but their tags, and each is listed. */
    private String unique(String id) {
        String candidate = id;
        for (int n = 2; instances.containsKey(candidate) || inConsul.containsKey(candidate); n++)
            candidate = id + "-" + n;
        return candidate;
    }

    /** The endpoint at the address of the task or the allocation, if the mode asks for that and there is one. */
    private Optional<Endpoint> inside(String mode, String task, String label, @Nullable TaskAddress ofDriver) {
        int port = port(task, label).map(AllocatedPort::inside).orElseGet(() -> number(label));
        if (mode.equals("driver") && ofDriver != null) {
            return Optional.of(new Endpoint(ofDriver.address(), ofDriver.ports().getOrDefault(label, port)));
        }
        return Optional.ofNullable(allocation.report().networkStatus())
                .filter(_ -> mode.equals("driver") || mode.startsWith("alloc"))
                .map(own -> new Endpoint(mode.equals("alloc_ipv6") ? own.addressIpv6() : own.address(), port));
    }

    private Endpoint onHost(String task, String label, String ownAddress) {
        return port(task, label)
                .map(port -> new Endpoint(ownAddress.isEmpty() ? port.hostIp() : ownAddress, port.value()))
                .orElseGet(() -> new Endpoint(ownAddress, number(label)));
    }

    private Optional<AllocatedPort> port(String task, String label) {
        return allocation.resources().ports().stream()
                .filter(port -> port.label().equals(label)
                        && (port.task().isEmpty() || port.task().equals(task)))
                .findFirst();
    }

    private static int number(String label) {
        return Port.isNumber(label) ? Integer.parseInt(label) : 0;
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
