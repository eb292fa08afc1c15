package dev.caravan.scheduler.placement;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.state.NodeUsage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;

/** The resources that one allocation of a group needs, and the fitting of them to a node. */
final class Demand {
    /** Either the resources, or the dimension that the node is short of. */
    sealed interface Fit {}

    record Fits(AllocatedResources resources) implements Fit {}

    record Exhausted(String dimension) implements Fit {}

    private final TaskGroup group;
    private final boolean oversubscribes;
    private final PortDemand ports;
    private final int cores;

    /** All that does not depend on the node. Siblings with no ports and no cores share this one object. */
    private final Fits plain;

    Demand(TaskGroup group, boolean oversubscribes) {
        this.group = group;
        this.oversubscribes = oversubscribes;
        ports = new PortDemand(group);
        cores = group.tasks().stream()
                .mapToInt(task -> task.resources().cores())
                .sum();
        plain = new Fits(resources(List.of(), 0));
    }

    /** Leaves out whole cores, whose MHz depend on the node. */
    long leastCpuMhz() {
        return plain.resources().cpuMhz();
    }

    long memoryMb() {
        return plain.resources().memoryMb();
    }

    long diskMb() {
        return plain.resources().diskMb();
    }

    Fit fit(Host host, NodeUsage usage, RandomGenerator random) {
        if (usage.allocations() >= host.seats()) return new Exhausted("max allocation exceeded");
        AllocatedResources resources = plain.resources();
        if (cores > 0) {
            List<Integer> free = host.cores().stream()
                    .filter(core -> !usage.cores().contains(core))
                    .toList();
            if (free.size() < cores) return new Exhausted("cores");
            resources = resources(free, host.mhzPerCore());
        }
        NodeProfile node = host.profile();
        if (usage.cpuMhz() + resources.cpuMhz() > node.usableCpuMhz()) return new Exhausted("cpu");
        if (usage.memoryMb() + resources.memoryMb() > node.usableMemoryMb()) return new Exhausted("memory");
        if (usage.diskMb() + resources.diskMb() > node.usableDiskMb()) return new Exhausted("disk");
        if (!ports.isEmpty()) return ports.fit(resources, host, usage, random);
        return cores > 0 ? new Fits(resources) : plain;
    }

    private AllocatedResources resources(List<Integer> freeCores, long mhzPerCore) {
        Map<String, AllocatedResources.TaskShare> shares = new HashMap<>();
        int taken = 0;
        for (Task task : group.tasks()) {
            Resources asked = task.resources();
            int count = freeCores.isEmpty() ? 0 : asked.cores();
            shares.put(
                    task.name(),
                    new AllocatedResources.TaskShare(
                            asked.cores() > 0 ? count * mhzPerCore : asked.cpu(),
                            List.copyOf(freeCores.subList(taken, taken + count)),
                            (long) asked.memoryMb() + asked.secretsMb(),
                            oversubscribes ? asked.memoryMaxMb() : 0));
            taken += count;
        }
        return new AllocatedResources(
                FrozenMap.copyOf(shares),
                peak(task -> requireNonNull(shares.get(task.name())).cpuMhz()),
                peak(task -> requireNonNull(shares.get(task.name())).memoryMb()),
                group.ephemeralDisk().sizeMb(),
                List.of());
    }

    /** Tasks that end before the main ones start, or start after they end, take turns with them. */
    private long peak(ToLongFunction<Task> need) {
        long throughout = 0;
        long before = 0;
        long during = 0;
        long after = 0;
        for (Task task : group.tasks()) {
            Lifecycle lifecycle = task.lifecycle();
            long amount = need.applyAsLong(task);
            Lifecycle.Hook hook = lifecycle == null ? Lifecycle.Hook.POSTSTART : lifecycle.hookKind();
            if (hook == Lifecycle.Hook.POSTSTART) {
                during += amount;
            } else if (hook == Lifecycle.Hook.POSTSTOP) {
                after += amount;
            } else if (requireNonNull(lifecycle).sidecar()) {
                throughout += amount;
            } else {
                before += amount;
            }
        }
        return throughout + Math.max(during, Math.max(before, after));
    }
}
