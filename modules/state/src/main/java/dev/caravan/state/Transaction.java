package dev.caravan.state;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.volume.DynamicVolume;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One command's work on the state. A command edits only the primary tables, and {@link #commit} derives the rest from
 * what changed, so nothing derived can be forgotten. If the command throws, the transaction is simply dropped.
 */
public final class Transaction {
    private final State before;
    private final Instant now;
    private final IdSequence ids;
    private final Edits<String, Namespace> namespaces;
    private final Edits<String, NodePool> nodePools;
    private final Edits<Id, Node> nodes;
    private final Edits<JobKey, StoredJob> jobs;
    private final Edits<Id, Evaluation> evaluations;
    private final Edits<Id, Allocation> allocations;
    private final Edits<Id, Deployment> deployments;
    private final Edits<VariableKey, StoredVariable> variables;
    private final Edits<Id, DynamicVolume> volumes;
    private @Nullable Edits<String, QuotaSpec> quotas;
    private @Nullable AclEdits acl;
    private Settings settings;

    Transaction(State before, Instant now, Id seed) {
        this.before = before;
        this.now = now;
        ids = new IdSequence(seed);
        namespaces = new Edits<>(before.namespaces(), Namespace::name);
        nodePools = new Edits<>(before.nodePools(), NodePool::name);
        nodes = new Edits<>(before.nodes(), Node::id);
        jobs = new Edits<>(before.jobs(), StoredJob::key);
        evaluations = new Edits<>(before.evaluations(), Evaluation::id);
        allocations = new Edits<>(before.allocations(), Allocation::id);
        deployments = new Edits<>(before.deployments(), Deployment::id);
        variables = new Edits<>(before.variables(), StoredVariable::key);
        volumes = new Edits<>(before.volumes(), DynamicVolume::key);
        settings = before.settings();
    }

    /** The state as the command found it. */
    public State before() {
        return before;
    }

    /** The index that the command's changes get. */
    public long index() {
        return before.index() + 1;
    }

    public Instant now() {
        return now;
    }

    public Id newId() {
        return ids.next();
    }

    public Edits<String, Namespace> namespaces() {
        return namespaces;
    }

    public Edits<String, NodePool> nodePools() {
        return nodePools;
    }

    public Edits<Id, Node> nodes() {
        return nodes;
    }

    public Edits<JobKey, StoredJob> jobs() {
        return jobs;
    }

    public Edits<Id, Evaluation> evaluations() {
        return evaluations;
    }

    public Edits<Id, Allocation> allocations() {
        return allocations;
    }

    public Edits<Id, Deployment> deployments() {
        return deployments;
    }

    public Edits<VariableKey, StoredVariable> variables() {
        return variables;
    }

    public Edits<Id, DynamicVolume> volumes() {
        return volumes;
    }

    public Edits<String, QuotaSpec> quotas() {
        if (quotas == null) quotas = new Edits<>(before.quotas(), QuotaSpec::name);
        return quotas;
    }

    public AclEdits acl() {
        if (acl == null) acl = new AclEdits(before.acl(), index());
        return acl;
    }

    public Settings settings() {
        return settings;
    }

    public void save(Settings changed) {
        settings = changed;
    }

    public void save(Node node) {
        nodes.put(node.withModifyIndex(index()));
    }

    public void save(StoredJob job) {
        jobs.put(job.with().modifyIndex(index()).modifyTime(now).build());
    }

    public void save(Evaluation evaluation) {
        evaluations.put(evaluation.with().modifyIndex(index()).modifyTime(now).build());
    }

    public void save(Deployment deployment) {
        deployments.put(deployment.with().modifyIndex(index()).modifyTime(now).build());
    }

    /** Saves a change that the allocation's node need not hear of. */
    public void save(Allocation allocation) {
        allocations.put(allocation.with().modifyIndex(index()).modifyTime(now).build());
    }

    /** Saves a change that the allocation's node must act on. */
    public void instruct(Allocation allocation) {
        save(allocation.withAllocModifyIndex(index()));
    }

    Applied commit(EventType eventType) {
        List<Change<Allocation>> allocationChanges = allocations.changes();
        List<Change<Evaluation>> evaluationChanges = evaluations.changes();
        List<Change<Deployment>> deploymentChanges = deployments.changes();
        Indexes indexes =
                before.indexes().updated(jobs.changes(), allocationChanges, evaluationChanges, deploymentChanges);
        var summaries = new JobStatuses(this, indexes).derive(allocationChanges, evaluationChanges);
        var services = new Catalog(this).derive(allocationChanges);

        long index = index();
        Changes changes = new Changes(
                index,
                eventType,
                nodes.changes(),
                jobs.changes(),
                summaries.changes(),
                evaluationChanges,
                allocationChanges,
                deploymentChanges,
                services.changes(),
                variables.changes(),
                volumes.changes(),
                namespaces.changes(),
                nodePools.changes(),
                quotas == null ? List.of() : quotas.changes(),
                acl == null ? AclChanges.NONE : acl.changes(),
                !settings.equals(before.settings()));
        if (changes.rowCount() == 0) return new Applied(before, changes);
        State after = new State(
                index,
                settings,
                namespaces.commit(index),
                nodePools.commit(index),
                nodes.commit(index),
                jobs.commit(index),
                summaries.commit(index),
                evaluations.commit(index),
                allocations.commit(index),
                deployments.commit(index),
                services.commit(index),
                variables.commit(index),
                volumes.commit(index),
                quotas == null ? before.quotas() : quotas.commit(index),
                acl == null ? before.acl() : acl.commit(),
                indexes);
        return new Applied(after, changes);
    }
}
