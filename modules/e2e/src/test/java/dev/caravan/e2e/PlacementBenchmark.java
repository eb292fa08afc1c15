package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.simulate.PretendNode;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.JobFile;
import dev.caravan.jobspec.Variables;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.eval.Schedulers;
import dev.caravan.model.job.Job;
import dev.caravan.server.ServerSettings;
import dev.caravan.server.leader.Controls;
import dev.caravan.server.leader.Leader;
import dev.caravan.state.State;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.NodeCommand;
import java.lang.management.ManagementFactory;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The scheduler, {@code apply} and the encoding of log entries, with no disk and no HTTP. See scripts/benchmark. */
class PlacementBenchmark {
    private static final int NODES = 5000;
    private static final int JOBS = 100;
    private static final int COUNT = 1000;

    @Test
    void placesAHundredThousand() {

        Leader leader = new Leader(
                State.initial(),
                ServerSettings.DEFAULT,
                new Controls(Schedulers.DEFAULT, InstantSource.system()),
                InstantSource.system(),
                new SplittableRandom(1));
        for (int i = 0; i < NODES; i++)
            leader.propose(new NodeCommand.RegisterNode(PretendNode.profile(i, 5, 8000, 16_384)));
        List<Job> jobs =
                IntStream.range(0, JOBS).mapToObj(PlacementBenchmark::job).toList();
        drain(leader);
        long heapBefore = liveHeap();

        long start = System.nanoTime();
        long logBytes = 0;
        for (Job job : jobs) {
            leader.propose(new JobCommand.RegisterJob(job, null, null, 0));
            assertThat(leader.scheduleOne()).isTrue();
            logBytes += drain(leader);
        }
        double seconds = (System.nanoTime() - start) / 1e9;

        long heap = liveHeap() - heapBefore;
        int placed = leader.state().allocations().size();
        assertThat(placed).isEqualTo(JOBS * COUNT);
        System.out.printf(
                "%,.0f placements a second; %d bytes of heap and %d of log each%n",
                placed / seconds, heap / placed, logBytes / placed);
    }

    private static Job job(int number) {
        String group = """
                count = %d
                constraint {
                  attribute = "${meta.rack}"
                  value     = "r%d"
                }
                """.formatted(COUNT, number % 5);
        Source source = Source.of("job", Machine.job("job-" + number, "service", "true", group, ""));
        return Admission.admit(JobFile.parseHcl(source, new JobFile.Options(Variables.NONE, FileAccess.refused("")))
                .job());
    }

    private static long drain(Leader leader) {
        return Stream.generate(leader::takeBatch)
                .takeWhile(Optional::isPresent)
                .mapToLong(batch -> batch.orElseThrow().entry().length)
                .sum();
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
