package dev.caravan.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import dev.caravan.state.State;
import dev.caravan.state.command.JobCommand;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Holds the indexed scheduler against the plain one. The cluster checks capacity, ports and constraints by itself. */
class PlacementPropertyTest {
    @Property(tries = 150, seed = "4")
    void placesAllThatFitsAndKeepsDistinctConstraints(@ForAll long seed) {
        RandomJobs jobs = new RandomJobs(new SplittableRandom(seed));
        SimulatedCluster cluster = new SimulatedCluster(seed);
        for (int i = jobs.random().nextInt(1, 9); i > 0; i--) {
            List<Long> sizes = List.of(500L, 1000L, 3000L);
            cluster.addNode(
                    jobs.oneOf(sizes),
                    jobs.oneOf(sizes),
                    Map.of("rack", "r" + jobs.random().nextInt(3)));
        }
        for (int i = 0; i < 10; i++) {
            cluster.run(jobs.draw("batch", "job" + i));
            if (jobs.chance(25))
                cluster.submit(new JobCommand.DeregisterJob(
                        SimulatedCluster.key("job" + jobs.random().nextInt(10)), true, false, 0));
            cluster.state().jobs().all().forEach(stored -> check(cluster, stored.job()));
        }
    }

    private static void check(SimulatedCluster cluster, Job job) {
        State state = cluster.state();
        List<Allocation> own = cluster.live(job.id());
        TaskGroup group = job.taskGroups().getFirst();
        int missing = group.count() - own.size();
        assertThat(state.summaries().at(job.key()).summary().get("g").queued()).isEqualTo(missing);
        if (missing > 0)
            assertThat(PlainScheduler.hasRoomFor(state, job, group))
                    .as("%s is refused, but fits", job.id())
                    .isFalse();
        List<Node> hosts =
                own.stream().map(each -> state.nodes().at(each.nodeId())).toList();
        for (int i = 0; i < hosts.size(); i++) {
            List<Node> earlier = hosts.subList(0, i);
            Node node = hosts.get(i);
            assertThat(PlainScheduler.constraints(job, group))
                    .allMatch(constraint -> PlainScheduler.keepsApart(constraint, earlier, node));
        }
    }
}
