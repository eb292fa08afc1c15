package dev.caravan.agent.telemetry;

import dev.caravan.model.metrics.Gauges;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.List;

/** The JVM's figures, under the names of Go's where they mean the same. */
final class RuntimeGauges {
    private RuntimeGauges() {}

    static void read(Gauges gauges) {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        gauges.set("runtime.alloc_bytes", (double) memory.getHeapMemoryUsage().getUsed());
        gauges.set("runtime.sys_bytes", (double) (memory.getHeapMemoryUsage().getCommitted()
                + memory.getNonHeapMemoryUsage().getCommitted()));
        gauges.set("runtime.num_threads", ManagementFactory.getThreadMXBean().getThreadCount());
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        gauges.set(
                "runtime.total_gc_runs",
                collectors.stream()
                        .mapToDouble(each -> (double) each.getCollectionCount())
                        .sum());
        gauges.set(
                "runtime.total_gc_pause_ns",
                collectors.stream()
                        .mapToDouble(each -> each.getCollectionTime() * 1e6)
                        .sum());
    }
}
