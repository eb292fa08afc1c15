package dev.caravan.state;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.service.ServiceStub;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableMetadata;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.volume.DynamicVolume;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The whole cluster at one index. It is a value: readers keep one for as long as they like, and never lock.
 *
 * @param index counts the commands that changed something. It is the API's index, not a position in the log.
 * @param summaries derived, as are the services, each job's status and the indexes: see {@link Transaction#commit}
 */
@RecordBuilder
public record State(
        long index,
        Settings settings,
        Table<String, Namespace> namespaces,
        Table<String, NodePool> nodePools,
        Table<Id, Node> nodes,
        Table<JobKey, StoredJob> jobs,
        Table<JobKey, JobSummary> summaries,
        Table<Id, Evaluation> evaluations,
        Table<Id, Allocation> allocations,
        Table<Id, Deployment> deployments,
        Table<ServiceKey, ServiceRegistration> services,
        Table<VariableKey, StoredVariable> variables,
        Table<Id, DynamicVolume> volumes,
        Table<String, QuotaSpec> quotas,
        AclTables acl,
        Indexes indexes)
        implements StateBuilder.With {

    /** A new cluster: only the built-in namespace and node pools. */
    public static State initial() {
        var namespace = new Namespace(Namespace.DEFAULT, "Default shared namespace", "", null, null, Map.of(), 1, 1);
        var pools = List.of(
                NodePool.named(NodePool.ALL, "Every node in the cluster.", 1),
                NodePool.named(NodePool.DEFAULT, "Default node pool.", 1));
        return new State(
                1,
                Settings.INITIAL,
                Table.<String, Namespace>empty().holding(List.of(namespace), Namespace::name),
                Table.<String, NodePool>empty().holding(pools, NodePool::name),
                Table.byId(),
                Table.empty(),
                Table.empty(),
                Table.byId(),
                Table.byId(),
                Table.byId(),
                Table.empty(),
                Table.empty(),
                Table.empty(),
                Table.empty(),
                AclTables.EMPTY,
                Indexes.EMPTY);
    }

    /**
     * The only way to a new state. It is deterministic: the time and the seed of new IDs come with the command.
     *
     * @throws Refusal if the command is not possible in this state
     */
    public Applied apply(Proposal proposal) {
        Transaction transaction = new Transaction(this, proposal.time(), proposal.seed());
        proposal.command().apply(transaction);
        return transaction.commit(proposal.command().eventType());
    }

    /** Oldest first, those of purged jobs of the same ID included. */
    public List<Allocation> allocationsOf(JobKey job) {
        return rows(allocations, indexes.of(job).allocations());
    }

    /** Oldest first. */
    public List<Allocation> allocationsOn(Id node) {
        return rows(allocations, indexes.on(node).allocations());
    }

    /** Oldest first. */
    public List<Evaluation> evaluationsOf(JobKey job) {
        return rows(evaluations, indexes.of(job).evaluations());
    }

    /** Oldest first. */
    public List<Deployment> deploymentsOf(JobKey job) {
        return rows(deployments, indexes.of(job).deployments());
    }

    public Optional<Deployment> latestDeployment(JobKey job) {
        List<Id> ids = indexes.of(job).deployments();
        return ids.isEmpty() ? Optional.empty() : deployments.find(ids.getLast());
    }

    public List<Allocation> allocationsIn(Deployment deployment) {
        return allocationsOf(deployment.jobKey()).stream()
                .filter(allocation -> deployment.id().equals(allocation.deploymentId()))
                .toList();
    }

    /** By create index and then ID, from those created at {@code createIndex} on. */
    public Stream<Allocation> allocationsByAge(long createIndex, boolean newestFirst) {
        return indexes.allocationsByAge().from(createIndex, newestFirst).map(allocations::at);
    }

    /** By create index and then ID, from those created at {@code createIndex} on. */
    public Stream<Evaluation> evaluationsByAge(long createIndex, boolean newestFirst) {
        return indexes.evaluationsByAge().from(createIndex, newestFirst).map(evaluations::at);
    }

    public NodeUsage usageOf(Id node) {
        return indexes.on(node).usage();
    }

    /** The jobs of a namespace whose ID begins with a prefix, in the order of their IDs. */
    public Stream<StoredJob> jobsIn(String namespace, String prefix) {
        return jobs.from(new JobKey(namespace, prefix))
                .takeWhile(stored -> stored.job().namespace().equals(namespace)
                        && stored.job().id().startsWith(prefix));
    }

    /** What a periodic or parameterized job has launched. */
    public Stream<StoredJob> childrenOf(JobKey parent) {
        return jobsIn(parent.namespace(), parent.id() + "/")
                .filter(child -> child.job().parentId().equals(parent.id()));
    }

    public Optional<JobKey> childDispatchedWith(JobKey parent, String idempotencyToken) {
        return Optional.ofNullable(indexes.dispatches().get(new Indexes.DispatchKey(parent, idempotencyToken)));
    }

    public Stream<ServiceRegistration> servicesIn(String namespace) {
        return services.from(new ServiceKey(namespace, "", ""))
                .takeWhile(service -> service.namespace().equals(namespace));
    }

    public List<ServiceRegistration> instancesOf(String namespace, String name) {
        return services.from(new ServiceKey(namespace, name, ""))
                .takeWhile(service -> service.namespace().equals(namespace)
                        && service.serviceName().equals(name))
                .toList();
    }

    public List<ServiceStub> serviceNamesIn(String namespace) {
        Map<String, Set<String>> tags = new TreeMap<>();
        servicesIn(namespace)
                .forEach(service -> tags.computeIfAbsent(service.serviceName(), _ -> new TreeSet<>())
                        .addAll(service.tags()));
        return tags.entrySet().stream()
                .map(entry -> new ServiceStub(entry.getKey(), List.copyOf(entry.getValue())))
                .toList();
    }

    public Stream<VariableMetadata> variablesUnder(String namespace, String prefix) {
        return variables
                .from(new VariableKey(namespace, prefix))
                .map(StoredVariable::metadata)
                .takeWhile(variable -> variable.namespace().equals(namespace)
                        && variable.path().startsWith(prefix));
    }

    /** The cluster's scheduler settings, with those that a node pool overrides. */
    public SchedulerConfiguration schedulerSettingsFor(String nodePool) {
        SchedulerConfiguration cluster = settings.scheduler();
        NodePool pool = nodePools.get(nodePool);
        NodePool.SchedulerOverrides overrides = pool == null ? null : pool.schedulerConfiguration();
        return overrides == null ? cluster : overrides.over(cluster);
    }

    private static <V> List<V> rows(Table<Id, V> table, List<Id> ids) {
        List<V> found = new ArrayList<>(ids.size());
        for (Id id : ids) found.add(table.at(id));
        return Collections.unmodifiableList(found);
    }
}
