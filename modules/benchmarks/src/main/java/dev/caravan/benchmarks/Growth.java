package dev.caravan.benchmarks;

import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** How the cost of a placement and the heap change with the size of the cluster, in a warm JVM. */
public final class Growth {
    private static final int COUNT = 1000;
    private static final int SAMPLES = 21;

    private Growth() {}

    public static void main(String[] args) {
        new Workbench(5000).placeMany(300, COUNT).placeMany(20_000, 1);
        System.out.println("  nodes  allocations  bytes each  us each in a job of 1,000  us for a job of 1");
        for (int nodes : new int[] {500, 5000, 50_000}) measure(nodes, 100_000);
        measure(5000, 10_000);
        Workbench largest = measure(5000, 1_000_000);

        State state = largest.state();
        long start = System.nanoTime();
        var snapshot =
                CompletableFuture.runAsync(() -> StateFormat.writeSnapshot(state, OutputStream.nullOutputStream()));
        long longest = 0;
        while (!snapshot.isDone()) longest = Math.max(longest, nanosToPlace(largest, 1));
        snapshot.join();
        System.out.printf(
                "A snapshot of the last took %.1f s, and the slowest placement meanwhile %.0f ms.%n",
                (System.nanoTime() - start) / 1e9, longest / 1e6);
    }

    private static Workbench measure(int nodes, int allocations) {
        Workbench workbench = new Workbench(nodes);
        long empty = liveHeap();
        workbench.placeMany(allocations / COUNT, COUNT);
        long bytes = (liveHeap() - empty) / allocations;
        System.out.printf(
                "%,7d  %,11d  %10d  %25.1f  %17.0f%n",
                nodes, allocations, bytes, medianMicros(workbench, COUNT) / COUNT, medianMicros(workbench, 1));
        return workbench;
    }

    private static double medianMicros(Workbench workbench, int count) {
        long[] nanos = new long[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) nanos[i] = nanosToPlace(workbench, count);
        Arrays.sort(nanos);
        return nanos[SAMPLES / 2] / 1e3;
    }

    private static long nanosToPlace(Workbench workbench, int count) {
        long start = System.nanoTime();
        workbench.place(count);
        return System.nanoTime() - start;
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
