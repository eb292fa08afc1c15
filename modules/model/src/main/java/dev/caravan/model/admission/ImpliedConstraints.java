package dev.caravan.model.admission;

import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Consul;
import dev.caravan.model.job.Secret;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Vault;
import dev.caravan.model.job.connect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a group off nodes that lack what its blocks need. A constraint of the user's on the same attribute takes the
 * place of ours, which is how a job asks for an older Consul. Nomad's constraints on its own version are left out,
 * since every Caravan node meets them.
 */
final class ImpliedConstraints {
    static final Constraint CONSUL = atLeast("consul.version", "1.8.0");
    private static final Constraint VAULT = atLeast("vault.version", "0.6.1");
    private static final Constraint SERVICE_DISCOVERY = new Constraint("${attr.nomad.service_discovery}", "true", "=");
    private static final Constraint TRANSPARENT_PROXY = atLeast("plugins.cni.version.consul-cni", "1.4.2");
    private static final List<String> BRIDGE_PLUGINS =
            List.of("bridge", "firewall", "host-local", "loopback", "portmap");

    private ImpliedConstraints() {}

    static TaskGroup addTo(TaskGroup group) {
        List<Constraint> constraints = new ArrayList<>(group.constraints());
        partition(group.consul()).ifPresent(partition -> add(constraints, partition));
        if (group.tasks().stream().anyMatch(task -> task.vault() != null)) {
            add(constraints, VAULT);
        }
        group.tasks().stream()
                .flatMap(task -> task.secrets().stream())
                .filter(Secret::usesPlugin)
                .map(secret ->
                        new Constraint("${attr.plugins.secrets." + secret.provider() + ".version}", "", "is_set"))
                .forEach(plugin -> add(constraints, plugin));
        signals(group).filter(signals -> !constraints.contains(signals)).ifPresent(constraints::add);
        if (!group.allServices().stream().allMatch(Service::usesConsul)) {
            add(constraints, SERVICE_DISCOVERY);
        }
        addConsul(constraints, group.services());
        if (group.networks().stream().anyMatch(network -> network.mode().equals("bridge"))) {
            BRIDGE_PLUGINS.forEach(plugin -> add(constraints, atLeast("plugins.cni.version." + plugin, "0.4.0")));
        }
        if (group.services().stream().anyMatch(ImpliedConstraints::hasTransparentProxy)) {
            add(constraints, TRANSPARENT_PROXY);
        }
        return group.withConstraints(constraints)
                .withTasks(group.tasks().stream().map(ImpliedConstraints::addTo).toList());
    }

    private static Task addTo(Task task) {
        List<Constraint> constraints = new ArrayList<>(task.constraints());
        partition(task.consul()).ifPresent(partition -> add(constraints, partition));
        addConsul(constraints, task.services());
        return task.withConstraints(constraints);
    }

    private static void addConsul(List<Constraint> constraints, List<Service> services) {
        if (services.stream().anyMatch(Service::usesConsul)) {
            add(constraints, CONSUL);
        }
    }

    private static Optional<Constraint> partition(@Nullable Consul consul) {
        return consul == null || consul.partition().isEmpty()
                ? Optional.empty()
                : Optional.of(new Constraint("${attr.consul.partition}", consul.partition(), "="));
    }

    private static Optional<Constraint> signals(TaskGroup group) {
        Set<String> signals = new TreeSet<>();
        for (Task task : group.tasks()) {
            signals.add(task.killSignal());
            Vault vault = task.vault();
            if (vault != null && vault.changeMode().equals("signal")) {
                signals.add(vault.changeSignal());
            }
            task.templates().stream()
                    .filter(template -> template.changeMode().equals("signal"))
                    .forEach(template -> signals.add(template.changeSignal()));
        }
        signals.remove("");
        return signals.isEmpty()
                ? Optional.empty()
                : Optional.of(new Constraint("${attr.os.signals}", String.join(",", signals), "set_contains"));
    }

    private static boolean hasTransparentProxy(Service service) {
        return service.sidecarProxy().map(Proxy::transparentProxy).isPresent();
    }

    private static void add(List<Constraint> constraints, Constraint implied) {
        if (constraints.stream().noneMatch(own -> own.lTarget().equals(implied.lTarget()))) {
            constraints.add(implied);
        }
    }

    private static Constraint atLeast(String attribute, String version) {
        return new Constraint("${attr." + attribute + "}", ">= " + version, "semver");
    }
}
