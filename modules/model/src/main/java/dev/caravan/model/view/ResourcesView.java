package dev.caravan.model.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.NullWhenEmpty;
import dev.caravan.model.codec.Vestigial;
import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.PortBuilder;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An allocation's resources in the shape of Nomad's {@code AllocatedResources}. */
public record ResourcesView(
        Map<String, OfTask> tasks, Map<String, @Nullable Lifecycle> taskLifecycles, OfGroup shared) {
    @Vestigial(nulls = "Devices")
    public record OfTask(
            Cpu cpu, Memory memory, @NullWhenEmpty List<Network> networks) {
        Flat flat() {
            return new Flat(
                    cpu.cpuShares, cpu.reservedCores.size(), memory.memoryMb, memory.memoryMaxMb, 0, 0, networks);
        }
    }

    public record Cpu(long cpuShares, @NullWhenEmpty List<Integer> reservedCores) {}

    public record Memory(long memoryMb, long memoryMaxMb) {}

    public record OfGroup(
            long diskMb,
            @NullWhenEmpty List<Network> networks,
            @NullWhenEmpty List<PortMapping> ports) {
        Flat flat() {
            return new Flat(0, 0, 0, 0, diskMb, 0, networks);
        }
    }

    public record PortMapping(String label, int value, int to, String hostIp, boolean ignoreCollision) {}

    /** The older shape. Nomad's CLI needs every number to be there. */
    @Vestigial(
            numbers = "SecretsMB",
            nulls = {"Devices", "NUMA"})
    public record Flat(
            @Json("CPU") long cpu,
            int cores,
            long memoryMb,
            long memoryMaxMb,
            long diskMb,
            @Json("IOPS") int iops,
            @NullWhenEmpty List<Network> networks) {}

    public static ResourcesView of(Allocation allocation) {
        AllocatedResources given = allocation.resources();
        TaskGroup group = allocation.group();
        Map<String, OfTask> tasks = new TreeMap<>();
        Map<String, @Nullable Lifecycle> lifecycles = new TreeMap<>();
        for (Task task : group.tasks()) {
            AllocatedResources.TaskShare share = requireNonNull(given.tasks().get(task.name()));
            tasks.put(
                    task.name(),
                    new OfTask(
                            new Cpu(share.cpuMhz(), share.cores()),
                            new Memory(share.memoryMb(), share.memoryMaxMb()),
                            withPorts(task.resources().networks(), portsOf(task.name(), given))));
            lifecycles.put(task.name(), task.lifecycle());
        }
        List<AllocatedPort> ports = portsOf("", given);
        List<PortMapping> mappings = ports.stream()
                .map(port ->
                        new PortMapping(port.label(), port.value(), port.to(), port.hostIp(), port.ignoreCollision()))
                .toList();
        return new ResourcesView(
                tasks, lifecycles, new OfGroup(given.diskMb(), withPorts(group.networks(), ports), mappings));
    }

    Flat total(AllocatedResources given) {
        int cores = tasks.values().stream()
                .mapToInt(task -> task.cpu.reservedCores.size())
                .sum();
        long memoryMaxMb = tasks.values().stream()
                .mapToLong(task -> Math.max(task.memory.memoryMb, task.memory.memoryMaxMb))
                .sum();
        return new Flat(given.cpuMhz(), cores, given.memoryMb(), memoryMaxMb, given.diskMb(), 0, shared.networks);
    }

    private static List<AllocatedPort> portsOf(String task, AllocatedResources given) {
        return given.ports().stream().filter(port -> port.task().equals(task)).toList();
    }

    private static List<Network> withPorts(List<Network> asked, List<AllocatedPort> ports) {
        if (asked.isEmpty()) return asked;
        Network first = asked.getFirst();
        return List.of(first.with()
                .ip(ports.isEmpty() ? "" : ports.getFirst().hostIp())
                .mbits(requireNonNullElse(first.mbits(), 0))
                .reservedPorts(asPorts(ports, false))
                .dynamicPorts(asPorts(ports, true))
                .build());
    }

    private static List<Port> asPorts(List<AllocatedPort> ports, boolean dynamic) {
        return ports.stream()
                .filter(port -> port.dynamic() == dynamic)
                .map(port -> PortBuilder.builder()
                        .label(port.label())
                        .value(port.value())
                        .to(port.to())
                        .hostNetwork(port.hostNetwork())
                        .ignoreCollision(port.ignoreCollision())
                        .build())
                .toList();
    }
}
