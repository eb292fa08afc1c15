package dev.caravan.benchmarks;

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
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A leader with pretend nodes, and neither disk nor network. */
final class Workbench {
    private static final int RACKS = 5;

    private final Leader leader;
    private final Map<Integer, List<Job>> kindsByCount = new HashMap<>();

    Workbench(int nodes) {
        InstantSource clock = InstantSource.system();
        leader = new Leader(
                State.initial(),
                ServerSettings.DEFAULT,
                new Controls(Schedulers.DEFAULT, clock),
                clock,
                new SplittableRandom(1));
        for (int i = 0; i < nodes; i++) {
            leader.propose(new NodeCommand.RegisterNode(PretendNode.profile(i, RACKS, 8000, 16_384)));
        }
        takeBatches();
    }

    State state() {
        return leader.state();
    }

    /** Registers one more job, which is held to one rack, and places it. Returns what would go to the log. */
    List<Leader.Batch> place(int count) {
        int number = state().jobs().size();
        int expected = state().allocations().size() + count;
        Job kind = kindsByCount.computeIfAbsent(count, Workbench::kinds).get(number % RACKS);
        Job job = kind.with().id("job-" + number).name("job-" + number).build();
        leader.propose(new JobCommand.RegisterJob(job, null, null, 0));
        leader.scheduleOne();
        if (state().allocations().size() != expected) throw new IllegalStateException(job.id() + " did not fit");
        return takeBatches();
    }

    Workbench placeMany(int jobs, int count) {
        for (int i = 0; i < jobs; i++) place(count);
        return this;
    }

    private static List<Job> kinds(int count) {
        var options = new JobFile.Options(Variables.NONE, FileAccess.refused(""));
        return IntStream.range(0, RACKS)
                .mapToObj(rack -> JobFile.parseHcl(Source.of("job", jobFile(rack, count)), options))
                .map(file -> Admission.admit(file.job()))
                .toList();
    }

    private static String jobFile(int rack, int count) {
        return """
            job "kind" {
              constraint {
                attribute = "${meta.rack}"
                value     = "r%d"
              }
              group "g" {
                count = %d
                update {
                  max_parallel = 0
                }
                task "t" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/true"
                  }
                  resources {
                    cpu    = 10
                    memory = 16
                  }
                }
              }
            }
            """.formatted(rack, count);
    }

    private List<Leader.Batch> takeBatches() {
        return Stream.generate(leader::takeBatch)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }
}
