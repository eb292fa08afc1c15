package dev.caravan.api.ui;

import dev.caravan.acl.Capability;
import dev.caravan.acl.ClusterRight;
import dev.caravan.api.http.Request;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.node.Node;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The UI's first page: how many of each thing are in each condition, and the first few that need attention.
 *
 * @param fleet null unless the token may read nodes
 */
record Overview(
        Map<String, Integer> jobs,
        long allocations,
        Page troubledJobs,
        Page deployments,
        @Nullable Fleet fleet) {
    private static final int SHOWN = 10;

    record Fleet(Map<String, Integer> nodes, NodeCard.Usage usage, Page troubled) {}

    private record Judged(StoredJob stored, JobHealth health) {}

    static Overview of(Request request, State state) {
        Map<String, Integer> jobs = new TreeMap<>();
        List<Judged> troubled = new ArrayList<>();
        long running = 0;
        for (StoredJob stored : state.jobs().rows().values()) {
            if (!request.covers(stored.job().namespace())) continue;
            running += JobCard.countsOf(stored, state).running();
            JobHealth health = JobHealth.of(stored, state);
            if (health.needsAttention()) troubled.add(new Judged(stored, health));
            if (ListRoutes.isListed(stored, health.needsAttention())) jobs.merge(WireNames.of(health), 1, Integer::sum);
        }
        troubled.sort(Comparator.comparing(Judged::health).thenComparingLong(judged -> -judged.stored.modifyIndex()));
        Stream<Deployment> deployments = state.deployments()
                .all()
                .filter(deployment -> deployment.isActive()
                        && request.asksFor(deployment.namespace())
                        && request.acl().allows(deployment.namespace(), Capability.READ_JOB))
                .sorted(Comparator.comparingLong(Deployment::createIndex).reversed());
        return new Overview(
                jobs,
                running,
                Page.of(0, SHOWN, troubled.stream(), judged -> JobCard.of(judged.stored, state)),
                Page.of(0, SHOWN, deployments, deployment -> deployment),
                request.acl().allows(ClusterRight.NODE_READ) ? fleet(state) : null);
    }

    private static Fleet fleet(State state) {
        Map<String, Integer> nodes = new TreeMap<>();
        state.nodes().all().forEach(node -> nodes.merge(WireNames.of(NodeCard.Health.of(node)), 1, Integer::sum));
        Stream<Node> troubled = state.nodes()
                .all()
                .filter(node -> NodeCard.Health.of(node).needsAttention())
                .sorted(Comparator.comparing(NodeCard.Health::of)
                        .thenComparing(node -> node.profile().name()));
        return new Fleet(
                nodes,
                state.nodes()
                        .all()
                        .filter(node -> node.status() == Node.Status.READY)
                        .map(node -> NodeCard.Usage.of(node, state))
                        .reduce(NodeCard.Usage.NONE, NodeCard.Usage::plus),
                Page.of(0, SHOWN, troubled, node -> NodeCard.of(node, state, Stream.empty())));
    }
}
