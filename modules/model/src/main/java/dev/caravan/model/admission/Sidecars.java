package dev.caravan.model.admission;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.LogConfig;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.Connect;
import dev.caravan.model.job.connect.Gateway;
import dev.caravan.model.job.connect.GatewayProxy;
import dev.caravan.model.job.connect.Ingress;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.job.connect.SidecarTask;
import dev.caravan.model.schema.Defaults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds the Envoy task and the ports that each Connect service of a group needs. */
final class Sidecars {
    private static final List<String> ENVOY_ARGUMENTS = List.of(
            "-c",
            "${NOMAD_SECRETS_DIR}/envoy_bootstrap.json",
            "-l",
            "${meta.connect.log_level}",
            "--concurrency",
            "${meta.connect.proxy_concurrency}",
            "--disable-hot-restart");
    private static final List<Constraint> ENVOY_CONSTRAINTS =
            List.of(ImpliedConstraints.CONSUL, new Constraint("${attr.consul.grpc}", "0", ">"));
    private static final String EVERY_ADDRESS = "0.0.0.0";

    private final TaskGroup group;
    private final List<Task> tasks;
    private final List<String> ports = new ArrayList<>();

    private Sidecars(TaskGroup group) {
        this.group = group;
        this.tasks = new ArrayList<>(group.tasks());
    }

    static TaskGroup addTo(TaskGroup group) {
        Sidecars sidecars = new Sidecars(group);
        List<Service> services = new ArrayList<>();
        for (Service service : group.services()) {
            Connect connect = service.connect();
            services.add(connect == null ? service : sidecars.join(service, connect));
        }
        return DynamicPorts.addTo(group.withServices(services).withTasks(sidecars.tasks), sidecars.ports);
    }

    static boolean isEnvoy(Task task) {
        return task.kind().startsWith("connect-") && !task.kind().startsWith("connect-native:");
    }

    private Service join(Service service, Connect connect) {
        SidecarService sidecar = connect.sidecarService();
        Gateway gateway = connect.gateway();
        if (sidecar != null) {
            if (sidecar.port().isEmpty()) {
                ports.add(service.sidecarPortLabel());
            }
            addEnvoy("connect-proxy", service, connect);
        } else if (connect.isNative()) {
            String kind = "connect-native:" + service.name();
            tasks.replaceAll(
                    task -> task.name().equals(service.taskName()) && !isEnvoy(task) ? task.withKind(kind) : task);
        } else if (gateway != null) {
            return joinGateway(service, connect, gateway);
        }
        return service;
    }

    private Service joinGateway(Service service, Connect connect, Gateway gateway) {
        Ingress ingress = gateway.ingress();
        Map<String, Integer> listeners = new HashMap<>();
        String portLabel = service.portLabel();
        if (ingress != null) {
            addEnvoy("connect-ingress", service, connect);
            for (Ingress.Listener listener : ingress.listeners()) {
                listener.services().forEach(upstream -> listeners.put(upstream.name(), listener.port()));
            }
        } else if (gateway.terminating() != null) {
            addEnvoy("connect-terminating", service, connect);
            listeners.put("default", -1);
            if (portLabel.isEmpty()) {
                portLabel = "connect-terminating-" + service.name();
                ports.add(portLabel);
            }
        } else if (gateway.mesh() != null) {
            addEnvoy("connect-mesh", service, connect);
            listeners.putAll(Map.of("lan", -1, "wan", -1));
            ports.add("connect-mesh-" + service.name() + "-lan");
        }
        GatewayProxy proxy = bind(requireNonNullElse(gateway.proxy(), Defaults.empty(GatewayProxy.class)), listeners);
        Service joined = service.withPortLabel(portLabel).withConnect(connect.withGateway(gateway.withProxy(proxy)));
        // An identity's name holds its service's port.
        return joined.withIdentity(Services.identity(joined));
    }

    /** In a network of its own, Envoy cannot bind the node's address, which it would by default. */
    private GatewayProxy bind(GatewayProxy proxy, Map<String, Integer> listeners) {
        if (usesHostNetwork()
                || proxy.envoyGatewayNoDefaultBind()
                || !proxy.envoyGatewayBindAddresses().isEmpty()) {
            return proxy;
        }
        Map<String, GatewayProxy.BindAddress> addresses = new HashMap<>();
        listeners.forEach((name, port) -> addresses.put(name, new GatewayProxy.BindAddress(name, EVERY_ADDRESS, port)));
        return proxy.withEnvoyGatewayNoDefaultBind(true)
                .withEnvoyGatewayBindTaggedAddresses(false)
                .withEnvoyGatewayBindAddresses(addresses);
    }

    private boolean usesHostNetwork() {
        return group.networks().stream().allMatch(Network::usesHostNetwork);
    }

    /** A job that comes back from a client already has the task, which is known by its kind. */
    private void addEnvoy(String role, Service service, Connect connect) {
        String kind = role + ":" + service.name();
        if (tasks.stream().noneMatch(task -> task.kind().equals(kind))) {
            tasks.add(envoy(role + "-" + service.name(), kind, connect.sidecarService() != null));
        }
        SidecarTask changes = connect.sidecarTask();
        if (changes != null) {
            tasks.replaceAll(task -> task.kind().equals(kind) ? change(task, changes) : task);
        }
    }

    private Task envoy(String name, String kind, boolean sidecar) {
        Map<String, Object> config = new HashMap<>();
        config.put("image", sidecar ? "${meta.connect.sidecar_image}" : "${meta.connect.gateway_image}");
        config.put("args", ENVOY_ARGUMENTS);
        if (!sidecar && usesHostNetwork()) {
            config.put("network_mode", "host");
        }
        List<String> drivers = group.tasks().stream().map(Task::driver).toList();
        return Defaults.empty(Task.class)
                .with(task -> task.name(name)
                        .kind(kind)
                        .driver(drivers.contains("podman") && !drivers.contains("docker") ? "podman" : "docker")
                        .config(config)
                        .constraints(ENVOY_CONSTRAINTS)
                        .resources(Defaults.empty(Resources.class).withCpu(250).withMemoryMb(128))
                        .logConfig(Defaults.empty(LogConfig.class)
                                .withMaxFiles(2)
                                .withMaxFileSizeMb(2)
                                .withDisabled(false))
                        .lifecycle(
                                sidecar
                                        ? Defaults.empty(Lifecycle.class)
                                                .withHook("prestart")
                                                .withSidecar(true)
                                        : null)
                        .shutdownDelay(Duration.ofSeconds(5))
                        .restartPolicy(group.restartPolicy()));
    }

    private static Task change(Task task, SidecarTask changes) {
        boolean otherDriver = !changes.driver().isEmpty() && !changes.driver().equals(task.driver());
        Task changed = Defaults.empty(Task.class)
                .with(own -> own.name(changes.name())
                        .driver(changes.driver())
                        .user(changes.user())
                        .env(merge(task.env(), changes.env()))
                        .meta(merge(task.meta(), changes.meta()))
                        .resources(changes.resources())
                        .logConfig(changes.logConfig())
                        .killTimeout(changes.killTimeout())
                        .killSignal(changes.killSignal())
                        .shutdownDelay(changes.shutdownDelay())
                        .volumeMounts(changes.volumeMounts())
                        .identities(changes.identities()));
        return Defaults.inherit(changed, task)
                .withConfig(otherDriver ? changes.config() : merge(task.config(), changes.config()));
    }

    private static <V> Map<String, V> merge(Map<String, V> base, Map<String, V> changes) {
        Map<String, V> merged = new HashMap<>(base);
        merged.putAll(changes);
        return merged;
    }
}
