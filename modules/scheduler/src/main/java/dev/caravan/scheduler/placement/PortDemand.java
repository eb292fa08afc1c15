package dev.caravan.scheduler.placement;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.NodeResources;
import dev.caravan.state.NodeUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** The ports that one allocation of a group needs, and the choice of them on a node. */
final class PortDemand {
    private record Wanted(Port port, String task) {}

    /** Static ports come first, so that a dynamic one cannot take theirs. */
    private final List<Wanted> wanted = new ArrayList<>();

    PortDemand(TaskGroup group) {
        add(group, Network::reservedPorts);
        add(group, Network::dynamicPorts);
    }

    private void add(TaskGroup group, Function<Network, List<Port>> kind) {
        for (Network network : group.networks()) kind.apply(network).forEach(port -> wanted.add(new Wanted(port, "")));
        for (Task task : group.tasks()) {
            for (Network network : task.resources().networks()) {
                kind.apply(network).forEach(port -> wanted.add(new Wanted(port, task.name())));
            }
        }
    }

    boolean isEmpty() {
        return wanted.isEmpty();
    }

    Demand.Fit fit(AllocatedResources rest, Host host, NodeUsage usage, RandomGenerator random) {
        var choice = new Choice(host, usage, random);
        for (Wanted each : wanted) {
            if (choice.add(each)) continue;
            Port port = each.port();
            return new Demand.Exhausted(
                    port.value() > 0
                            ? "network: reserved port collision %s=%d".formatted(port.label(), port.value())
                            : "network: dynamic port selection failed");
        }
        return new Demand.Fits(new AllocatedResources(
                rest.tasks(), rest.cpuMhz(), rest.memoryMb(), rest.diskMb(), List.copyOf(choice.given)));
    }

    private static final class Choice {
        final List<AllocatedPort> given = new ArrayList<>();
        private final Host host;
        private final NodeUsage usage;
        private final RandomGenerator random;

        Choice(Host host, NodeUsage usage, RandomGenerator random) {
            this.host = host;
            this.usage = usage;
            this.random = random;
        }

        boolean add(Wanted wanted) {
            Port port = wanted.port();
            String network = requireNonNullElse(NodeRule.valueOf(port.hostNetwork(), host.profile()), "");
            boolean dynamic = port.value() <= 0;
            for (String address : host.addresses(network)) {
                int value = dynamic ? anyFree(address) : port.value();
                if (value == 0 || !(dynamic || port.ignoreCollision() || isFree(address, value))) continue;
                int to = port.to() < 0 ? value : port.to();
                boolean shared = !dynamic && port.ignoreCollision();
                given.add(new AllocatedPort(port.label(), value, to, address, network, dynamic, wanted.task(), shared));
                return true;
            }
            return false;
        }

        /** Starts at random, so that a port that was just given up is seldom the next to be handed out. */
        private int anyFree(String address) {
            NodeResources resources = host.profile().nodeResources();
            int count = resources.maxDynamicPort() - resources.minDynamicPort() + 1;
            int start = count > 0 ? random.nextInt(count) : 0;
            for (int i = 0; i < count; i++) {
                int port = resources.minDynamicPort() + (start + i) % count;
                if (isFree(address, port)) return port;
            }
            return 0;
        }

        private boolean isFree(String address, int port) {
            for (AllocatedPort own : given) {
                if (own.value() == port && own.hostIp().equals(address)) return false;
            }
            return !host.isReserved(address, port) && !usage.ports().contains(new NodeUsage.HostPort(address, port));
        }
    }
}
