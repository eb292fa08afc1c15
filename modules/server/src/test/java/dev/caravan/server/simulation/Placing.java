package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.SimulatedCluster.key;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobDiagnosis;
import dev.caravan.scheduler.Diagnosis;
import dev.caravan.state.Feature;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.JobCommand;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the tests of gangs, job order, moves and quotas share. */
final class Placing {
    private Placing() {}

    /** As {@link SimulatedCluster#withNodes}, with every feature on. */
    static SimulatedCluster cluster(int nodes) {
        SimulatedCluster cluster = SimulatedCluster.withNodes(nodes);
        cluster.submit(new ClusterCommand.RaiseFeatureLevel(Feature.LATEST_LEVEL));
        return cluster;
    }

    static Map<String, Long> perNode(SimulatedCluster cluster, String job) {
        return cluster.live(job).stream().collect(Collectors.groupingBy(Allocation::nodeName, Collectors.counting()));
    }

    static Evaluation blocked(SimulatedCluster cluster, String job) {
        return cluster.state().evaluationsOf(key(job)).stream()
                .filter(each -> each.status() == Evaluation.Status.BLOCKED)
                .findFirst()
                .orElseThrow();
    }

    static void stop(SimulatedCluster cluster, String job) {
        cluster.submit(new JobCommand.DeregisterJob(key(job), false, false, 0));
    }

    static JobDiagnosis why(SimulatedCluster cluster, String job, @Nullable Id node) {
        StoredJob stored = cluster.job(job);
        return new Diagnosis(cluster.state(), stored, node).of(stored.job().taskGroups(), cluster.now());
    }
}
