package dev.caravan.node.allocation;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.job.Task;
import dev.caravan.model.metrics.Gauges;
import dev.caravan.model.metrics.JobLabels;
import dev.caravan.model.metrics.Meters;
import dev.caravan.model.metrics.Series;
import dev.caravan.node.stats.AllocStats;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The figures about single tasks: what happens to them, and what they use. Safe for any thread. */
public final class TaskMetrics {
    private static final double BYTES_PER_MB = 1 << 20;

    private final Meters meters = new Meters(InstantSource.system());
    private volatile List<String> metaKeys = List.of();

    public Meters meters() {
        return meters;
    }

    /** The entries of a task's meta that become labels. */
    public void labelWith(List<String> keys) {
        metaKeys = keys;
    }

    void happened(Allocation allocation, String task, TaskEvent event) {
        switch (event.type()) {
            case "Started" -> count("running", allocation, task);
            case "Restarting" -> count("restart", allocation, task);
            case "Terminated" -> {
                if ("true".equals(event.details().get("oom_killed"))) count("oom_killed", allocation, task);
            }
            default -> {}
        }
    }

    void died(Allocation allocation, String task, boolean failed) {
        count(failed ? "failed" : "complete", allocation, task);
    }

    private void count(String what, Allocation allocation, String task) {
        meters.count(new Series("client.allocs." + what, labels(allocation, task)));
    }

    /** Reads what the running tasks use. A first reading takes a moment, so they are all taken side by side. */
    public void read(List<LocalAllocation> allocations, Gauges gauges) {
        Map<LocalAllocation, Future<AllocStats>> readings = new LinkedHashMap<>();
        try (ExecutorService readers = Executors.newVirtualThreadPerTaskExecutor()) {
            for (LocalAllocation each : allocations) {
                if (!each.runner().progress().hasEnded()) readings.put(each, readers.submit(() -> each.stats("")));
            }
        }
        readings.forEach((local, reading) -> {
            if (reading.state() != Future.State.SUCCESS) return;
            reading.resultNow()
                    .tasks()
                    .forEach((task, stats) -> publish(local.allocation(), task, stats.resourceUsage(), gauges));
        });
    }

    private void publish(Allocation allocation, String task, AllocStats.Usage usage, Gauges gauges) {
        Map<String, String> labels = labels(allocation, task);
        AllocatedResources.TaskShare share =
                requireNonNull(allocation.resources().tasks().get(task));
        gauges.set("client.allocs.cpu.allocated", labels, (double) share.cpuMhz());
        gauges.set("client.allocs.cpu.total_percent", labels, usage.cpuStats().percent());
        gauges.set("client.allocs.cpu.total_ticks", labels, usage.cpuStats().totalTicks());
        gauges.set("client.allocs.cpu.user", labels, usage.cpuStats().userMode());
        gauges.set("client.allocs.cpu.system", labels, usage.cpuStats().systemMode());
        gauges.set("client.allocs.memory.allocated", labels, share.memoryMb() * BYTES_PER_MB);
        if (share.memoryMaxMb() > 0)
            gauges.set("client.allocs.memory.max_allocated", labels, share.memoryMaxMb() * BYTES_PER_MB);
        gauges.set(
                "client.allocs.memory.rss", labels, (double) usage.memoryStats().rss());
        gauges.set("client.allocs.memory.swap", labels, (double)
                usage.memoryStats().swap());
    }

    private Map<String, String> labels(Allocation allocation, String task) {
        Map<String, String> labels = JobLabels.of(allocation.job(), allocation.taskGroup());
        labels.put("alloc_id", allocation.id().toString());
        labels.put("task", task);
        if (metaKeys.isEmpty()) return labels;
        Map<String, String> meta = new HashMap<>(allocation.job().meta());
        meta.putAll(allocation.group().meta());
        allocation.group().tasks().stream()
                .filter(each -> each.name().equals(task))
                .map(Task::meta)
                .forEach(meta::putAll);
        for (String key : metaKeys) {
            String value = meta.get(key);
            if (value != null) labels.putIfAbsent(key.replace('-', '_'), value);
        }
        return labels;
    }
}
