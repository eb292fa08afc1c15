package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.state.State;
import dev.caravan.state.command.JobCommand;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Jobs of one size share a ranking of the nodes, which must never hand one of them what held for another. */
class PackingTest {
    private static final int SIZE = 250;

    @Property(tries = 3, seed = "1")
    void eachCopyGoesToTheFullestNodeThatHasRoomAndNoneOfItsOwn(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        SimulatedCluster cluster = SimulatedCluster.withNodes(64);
        for (int step = 0; step < 40; step++) {
            String job = "job" + random.nextInt(12);
            if (random.nextInt(5) == 0) {
                cluster.submit(new JobCommand.DeregisterJob(SimulatedCluster.key(job), true, false, 0));
                continue;
            }
            State before = cluster.state();
            List<Id> homes = cluster.live(job).stream().map(Allocation::nodeId).toList();
            int more = random.nextInt(1, 3);
            cluster.run(service(job).count(homes.size() + more).size(SIZE, SIZE).update("max_parallel = 0"));

            List<Long> fullest = before.nodes().rows().keySet().stream()
                    .filter(node -> !homes.contains(node))
                    .map(node -> before.usageOf(node).cpuMhz())
                    .filter(used -> used + SIZE <= 1000)
                    .sorted(Comparator.reverseOrder())
                    .limit(more)
                    .toList();
            assertThat(cluster.live(job))
                    .filteredOn(each -> !homes.contains(each.nodeId()))
                    .map(each -> before.usageOf(each.nodeId()).cpuMhz())
                    .containsExactlyInAnyOrderElementsOf(fullest);
        }
    }
}
