package dev.caravan.server.watch;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import java.util.List;
import java.util.function.Consumer;

/** A part of the state that a reader can wait on. */
public sealed interface WatchKey {
    /** Any row of one kind. {@link #JOBS} takes in their summaries. */
    enum Any implements WatchKey {
        NODES,
        JOBS,
        EVALUATIONS,
        ALLOCATIONS,
        DEPLOYMENTS,
        SERVICES,
        VARIABLES,
        VOLUMES,
        NAMESPACES,
        NODE_POOLS,
        QUOTAS,
        ACLS,
        SETTINGS
    }

    /** A job, and its summary, evaluations, allocations, deployments and services. */
    record OfJob(JobKey job) implements WatchKey {}

    /** A node, evaluation or deployment with its allocations, or an allocation with its services. */
    record OfId(Id id) implements WatchKey {}

    record OfService(String namespace, String name) implements WatchKey {}

    record OfVariable(VariableKey variable) implements WatchKey {}

    /** Names every key that a command touched, some perhaps many times. */
    static void forEachIn(Changes changes, Consumer<WatchKey> touched) {
        each(changes.nodes(), Any.NODES, touched, node -> touched.accept(new OfId(node.id())));
        each(changes.jobs(), Any.JOBS, touched, job -> touched.accept(new OfJob(job.key())));
        each(changes.summaries(), Any.JOBS, touched, summary -> touched.accept(new OfJob(summary.key())));
        each(changes.evaluations(), Any.EVALUATIONS, touched, evaluation -> {
            touched.accept(new OfId(evaluation.id()));
            touched.accept(new OfJob(evaluation.jobKey()));
        });
        each(changes.allocations(), Any.ALLOCATIONS, touched, allocation -> {
            touched.accept(new OfId(allocation.id()));
            touched.accept(new OfId(allocation.nodeId()));
            touched.accept(new OfId(allocation.origin().evalId()));
            touched.accept(new OfJob(allocation.jobKey()));
            if (allocation.deploymentId() != null) touched.accept(new OfId(allocation.deploymentId()));
        });
        each(changes.deployments(), Any.DEPLOYMENTS, touched, deployment -> {
            touched.accept(new OfId(deployment.id()));
            touched.accept(new OfJob(deployment.jobKey()));
        });
        each(changes.services(), Any.SERVICES, touched, service -> {
            touched.accept(new OfService(service.namespace(), service.serviceName()));
            touched.accept(new OfId(service.allocId()));
            touched.accept(new OfJob(new JobKey(service.namespace(), service.jobId())));
        });
        each(changes.variables(), Any.VARIABLES, touched, variable -> touched.accept(new OfVariable(variable.key())));
        if (!changes.volumes().isEmpty()) touched.accept(Any.VOLUMES);
        if (!changes.namespaces().isEmpty()) touched.accept(Any.NAMESPACES);
        if (!changes.nodePools().isEmpty()) touched.accept(Any.NODE_POOLS);
        if (!changes.quotas().isEmpty()) touched.accept(Any.QUOTAS);
        if (changes.acl().rowCount() > 0) touched.accept(Any.ACLS);
        if (changes.settings()) touched.accept(Any.SETTINGS);
    }

    private static <V> void each(List<Change<V>> changes, Any kind, Consumer<WatchKey> touched, Consumer<V> row) {
        if (!changes.isEmpty()) touched.accept(kind);
        for (Change<V> change : changes) row.accept(change.latest());
    }
}
