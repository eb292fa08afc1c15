package dev.caravan.benchmarks;

import dev.caravan.model.Id;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Job;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.server.leader.Leader;
import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import java.io.OutputStream;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** What a busy server does most, on 5,000 nodes with 100,000 allocations. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@org.openjdk.jmh.annotations.State(Scope.Benchmark)
public class HotPaths {
    private static final int NODES = 5000;

    private final Workbench filled = new Workbench(NODES).placeMany(99, 1000);
    private final Leader.Batch entry = filled.place(1000).getFirst();
    private final State state = filled.state();
    private final Id[] ids =
            state.allocationsByAge(0, false).map(Allocation::id).toArray(Id[]::new);
    private final Job job = state.jobs().all().findFirst().orElseThrow().job();
    private final byte[] jobJson = JsonCodec.write(job);
    private int next;

    /** Starts each iteration with empty nodes, so that they never fill. */
    @org.openjdk.jmh.annotations.State(Scope.Benchmark)
    public static class Empty {
        private Workbench workbench = new Workbench(0);

        @Setup(Level.Iteration)
        public void renew() {
            workbench = new Workbench(NODES);
        }
    }

    @Benchmark
    public Object placeAThousand(Empty empty) {
        return empty.workbench.place(1000);
    }

    @Benchmark
    public Object placeOne(Empty empty) {
        return empty.workbench.place(1);
    }

    @Benchmark
    public Object replayAThousand() {
        return StateFormat.applyEntry(entry.base(), entry.entry());
    }

    @Benchmark
    public Object findAnAllocation() {
        next = (next + 1) % ids.length;
        return state.allocations().at(ids[next]);
    }

    @Benchmark
    public void listAHundredAllocations() {
        JsonCodec.write(
                state.allocationsByAge(0, false).limit(100).map(AllocationStub::of), OutputStream.nullOutputStream());
    }

    @Benchmark
    public Object writeAJob() {
        return JsonCodec.write(job);
    }

    @Benchmark
    public Object readAndAdmitAJob() {
        return Admission.admit(JsonCodec.read(Job.class, jobJson));
    }
}
