package dev.caravan.api.event;

import dev.caravan.model.Id;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.JobView;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.state.AclChanges;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.EventType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One row that a command changed.
 *
 * @param namespace empty for what belongs to none, such as a node
 * @param filterKeys further keys by which a subscriber may ask for it
 */
record Event(
        String topic,
        String type,
        String key,
        String namespace,
        List<String> filterKeys,
        long index,
        Map<String, Object> payload) {

    /** A command's events that a subscriber wants. No payload is made for any other. */
    static List<Event> of(Changes changes, Subscription wanted) {
        Builder events = new Builder(changes, wanted);
        for (Change<Node> change : changes.nodes()) {
            events.add("Node", change.latest().id(), "", List.of(), change::latest);
        }
        for (Change<NodePool> change : changes.nodePools()) {
            events.add("NodePool", change.latest().name(), "", List.of(), change::latest);
        }
        for (Change<QuotaSpec> change : changes.quotas()) {
            events.add("Quota", change.latest().name(), "", List.of(), change::latest);
        }
        for (Change<StoredJob> change : changes.jobs()) {
            Job job = change.latest().job();
            events.add("Job", job.id(), job.namespace(), List.of(), () -> JobView.of(change.latest()));
        }
        for (Change<Evaluation> change : changes.evaluations()) {
            Evaluation evaluation = change.latest();
            events.add(
                    "Evaluation",
                    evaluation.id(),
                    evaluation.namespace(),
                    keys(evaluation.jobId(), evaluation.deploymentId()),
                    change::latest);
        }
        for (Change<Deployment> change : changes.deployments()) {
            Deployment deployment = change.latest();
            events.add(
                    "Deployment", deployment.id(), deployment.namespace(), List.of(deployment.jobId()), change::latest);
        }
        for (Change<Allocation> change : changes.allocations()) {
            Allocation allocation = change.latest();
            Job job = allocation.job();
            events.add(
                    "Allocation",
                    allocation.id(),
                    job.namespace(),
                    keys(job.id(), allocation.deploymentId()),
                    () -> AllocationView.of(allocation, null));
        }
        for (Change<DynamicVolume> change : changes.volumes()) {
            DynamicVolume volume = change.latest();
            events.add("HostVolume", volume.key(), volume.namespace(), List.of(volume.name()), change::latest);
        }
        for (Change<ServiceRegistration> change : changes.services()) {
            ServiceRegistration service = change.latest();
            events.type = change.after() == null ? EventType.SERVICE_DEREGISTRATION : EventType.SERVICE_REGISTRATION;
            events.add(
                    "Service",
                    service.id(),
                    service.namespace(),
                    List.of(service.jobId(), service.serviceName()),
                    change::latest);
        }
        addAcls(changes.acl(), events);
        return events.found;
    }

    private static void addAcls(AclChanges acl, Builder events) {
        acl.policies()
                .forEach(change ->
                        events.addAcl("ACLPolicy", change, change.latest().name(), List.of(), change.latest()));
        acl.roles()
                .forEach(change -> events.addAcl(
                        "ACLRole",
                        change,
                        change.latest().id(),
                        List.of(change.latest().name()),
                        change.latest()));
        acl.tokens()
                .forEach(change -> events.addAcl(
                        "ACLToken",
                        change,
                        change.latest().accessorId(),
                        List.of(),
                        change.latest().withoutSecret()));
        acl.authMethods()
                .forEach(change -> events.addAcl(
                        "ACLAuthMethod",
                        change,
                        change.latest().name(),
                        List.of(),
                        change.latest().redacted()));
        acl.bindingRules()
                .forEach(change -> events.addAcl(
                        "ACLBindingRule",
                        change,
                        change.latest().id(),
                        List.of(change.latest().authMethod()),
                        change.latest()));
    }

    private static List<String> keys(String job, @Nullable Id deployment) {
        return deployment == null ? List.of(job) : List.of(job, deployment.toString());
    }

    private static final class Builder {
        final List<Event> found = new ArrayList<>();
        private final long index;
        private final Subscription wanted;
        EventType type;

        Builder(Changes changes, Subscription wanted) {
            this.wanted = wanted;
            index = changes.index();
            type = changes.eventType();
        }

        void addAcl(String topic, Change<?> change, String key, List<String> filterKeys, Object shown) {
            if (!wanted.includes(topic, key, "", filterKeys)) return;
            String field = shown instanceof AuthMethod ? "AuthMethod" : topic; // as in Nomad
            found.add(new Event(
                    topic,
                    topic + (change.after() == null ? "Deleted" : "Upserted"),
                    key,
                    "",
                    filterKeys,
                    index,
                    Map.of(field, shown)));
        }

        void add(String topic, Object key, String namespace, List<String> filterKeys, Supplier<Object> row) {
            if (!wanted.includes(topic, key.toString(), namespace, filterKeys)) return;
            found.add(new Event(
                    topic, type.label(), key.toString(), namespace, filterKeys, index, Map.of(topic, row.get())));
        }
    }
}
