package dev.caravan.node.allocation;

import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.metrics.Gauges;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.node.lifecycle.GroupProgress;
import dev.caravan.node.stats.HostStats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The figures about a node as a whole, each with the labels that say which node it is. */
public final class NodeGauges {
    private final NodeProfile profile;
    private final Gauges gauges;
    private final Map<String, String> labels;

    public NodeGauges(NodeProfile profile, String status, String eligibility, Gauges gauges) {
        this.profile = profile;
        this.gauges = gauges;
        labels = Map.of(
                "node_id",
                profile.id().toString(),
                "datacenter",
                profile.datacenter(),
                "node_class",
                profile.nodeClass().isEmpty() ? "none" : profile.nodeClass(),
                "node_pool",
                profile.nodePool(),
                "node_status",
                status,
                "node_scheduling_eligibility",
                eligibility);
    }

    /** How many allocations and tasks are in each state, and what is left for more. */
    public void allocations(List<LocalAllocation> all) {
        Map<String, Long> counts = new TreeMap<>();
        Stream.of(
                        "allocations.pending",
                        "allocations.running",
                        "allocations.terminal",
                        "allocations.blocked",
                        "tasks.pending",
                        "tasks.running",
                        "tasks.dead")
                .forEach(name -> counts.put(name, 0L));
        List<AllocatedResources> held = new ArrayList<>();
        for (LocalAllocation each : all) {
            GroupProgress progress = each.runner().progress();
            counts.merge("allocations." + stateOf(progress), 1L, Long::sum);
            progress.tasks()
                    .values()
                    .forEach(task ->
                            counts.merge("tasks." + WireNames.of(task.state().state()), 1L, Long::sum));
            if (each.allocation().isLive() && !progress.hasEnded())
                held.add(each.allocation().resources());
        }
        counts.forEach(this::set);
        share("cpu", held, AllocatedResources::cpuMhz, profile.usableCpuMhz());
        share("memory", held, AllocatedResources::memoryMb, profile.usableMemoryMb());
        share("disk", held, AllocatedResources::diskMb, profile.usableDiskMb());
        set(
                "allocated.max_memory",
                held.stream()
                        .flatMap(each -> each.tasks().values().stream())
                        .mapToLong(task -> Math.max(task.memoryMb(), task.memoryMaxMb()))
                        .sum());
    }

    /** One that has not begun waits for another to leave. */
    private static String stateOf(GroupProgress progress) {
        if (progress.hasEnded()) return "terminal";
        if (!progress.begun()) return "blocked";
        return progress.report(List.of(), null).status() == ClientStatus.RUNNING ? "running" : "pending";
    }

    private void share(
            String resource, List<AllocatedResources> held, ToLongFunction<AllocatedResources> amount, long usable) {
        long used = held.stream().mapToLong(amount).sum();
        set("allocated." + resource, used);
        set("unallocated." + resource, usable - used);
    }

    public void host(HostStats stats) {
        set("uptime", stats.uptime());
        set("host.memory.total", stats.memory().total());
        set("host.memory.available", stats.memory().available());
        set("host.memory.used", stats.memory().used());
        set("host.memory.free", stats.memory().free());
        for (HostStats.Core core : stats.cpu()) {
            Map<String, String> ofCore = labelsWith("cpu", core.cpu());
            gauges.set("client.host.cpu.total", ofCore, core.totalPercent());
            gauges.set("client.host.cpu.total_percent", ofCore, core.totalPercent());
            gauges.set("client.host.cpu.total_ticks", ofCore, core.totalTicks());
            gauges.set("client.host.cpu.user", ofCore, core.user());
            gauges.set("client.host.cpu.system", ofCore, core.system());
            gauges.set("client.host.cpu.idle", ofCore, core.idle());
        }
        for (HostStats.Disk disk : stats.diskStats()) {
            Map<String, String> ofDisk = labelsWith("disk", disk.device());
            gauges.set("client.host.disk.size", ofDisk, (double) disk.size());
            gauges.set("client.host.disk.used", ofDisk, (double) disk.used());
            gauges.set("client.host.disk.available", ofDisk, (double) disk.available());
            gauges.set("client.host.disk.used_percent", ofDisk, disk.usedPercent());
            gauges.set("client.host.disk.inodes_percent", ofDisk, disk.inodesUsedPercent());
        }
    }

    private Map<String, String> labelsWith(String name, String value) {
        Map<String, String> more = new HashMap<>(labels);
        more.put(name, value);
        return more;
    }

    private void set(String name, long value) {
        gauges.set("client." + name, labels, (double) value);
    }
}
