package dev.caravan.state;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.volume.DynamicVolume;
import java.util.List;

/**
 * All that one command changed, derived rows included. Indexes, events, blocking queries, nodes and the leader's loops
 * all follow the state through these.
 */
public record Changes(
        long index,
        EventType eventType,
        List<Change<Node>> nodes,
        List<Change<StoredJob>> jobs,
        List<Change<JobSummary>> summaries,
        List<Change<Evaluation>> evaluations,
        List<Change<Allocation>> allocations,
        List<Change<Deployment>> deployments,
        List<Change<ServiceRegistration>> services,
        List<Change<StoredVariable>> variables,
        List<Change<DynamicVolume>> volumes,
        List<Change<Namespace>> namespaces,
        List<Change<NodePool>> nodePools,
        List<Change<QuotaSpec>> quotas,
        AclChanges acl,
        boolean settings) {

    public int rowCount() {
        return nodes.size()
                + jobs.size()
                + summaries.size()
                + evaluations.size()
                + allocations.size()
                + deployments.size()
                + services.size()
                + variables.size()
                + volumes.size()
                + namespaces.size()
                + nodePools.size()
                + quotas.size()
                + acl.rowCount()
                + (settings ? 1 : 0);
    }

    /** The evaluations that the command asked for. */
    public List<Id> newEvaluations() {
        return evaluations.stream()
                .filter(change -> change.before() == null)
                .map(change -> change.latest().id())
                .toList();
    }
}
