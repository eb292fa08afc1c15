package dev.caravan.state;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.node.Node;
import dev.caravan.model.service.CheckStatus;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.version.StoredJob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Derives the service catalog. A service is listed while its node reports it, its allocation is live, its job exists
 * and no operator has deleted it. A node that goes down takes its allocations with it, so its services go too.
 */
final class Catalog {
    private final Transaction transaction;
    private final Edits<ServiceKey, ServiceRegistration> services;

    Catalog(Transaction transaction) {
        this.transaction = transaction;
        services = new Edits<>(transaction.before().services(), ServiceKey::of);
    }

    Edits<ServiceKey, ServiceRegistration> derive(List<Change<Allocation>> allocations) {
        for (Change<Allocation> change : allocations) follow(change.before(), change.after());
        for (Change<StoredJob> change : transaction.jobs().changes()) {
            if (change.after() != null) continue;
            for (Allocation orphan :
                    transaction.before().allocationsOf(change.latest().key())) follow(orphan, null);
        }
        return services;
    }

    private void follow(@Nullable Allocation before, @Nullable Allocation after) {
        List<ServiceInstance> listed = after == null ? List.of() : listed(after);
        if (before != null) {
            for (ServiceInstance service : before.report().services()) {
                if (!listed.contains(service) && listed.stream().noneMatch(other -> isSameEntry(service, other))) {
                    services.remove(key(before, service));
                }
            }
        }
        if (after != null) listed.forEach(service -> list(after, service));
    }

    private static boolean isSameEntry(ServiceInstance one, ServiceInstance other) {
        return one.id().equals(other.id()) && one.serviceName().equals(other.serviceName());
    }

    private List<ServiceInstance> listed(Allocation allocation) {
        if (allocation.report().services().isEmpty() || !allocation.isLive()) return List.of();
        StoredJob job = transaction.jobs().get(allocation.jobKey());
        if (job == null || job.spec().createIndex() != allocation.spec().createIndex()) return List.of();
        return allocation.report().services().stream()
                .filter(service -> !allocation.hiddenServices().contains(service.id()))
                .toList();
    }

    private void list(Allocation allocation, ServiceInstance service) {
        ServiceRegistration old = services.get(key(allocation, service));
        CheckStatus status = allocation.isUnknown() ? CheckStatus.UNKNOWN : service.checkStatus();
        if (old != null
                && old.checkStatus() == status
                && old.tags().equals(service.tags())
                && old.address().equals(service.address())
                && old.port() == service.port()) {
            return;
        }
        Node node = requireNonNull(transaction.nodes().get(allocation.nodeId()));
        services.put(new ServiceRegistration(
                service.id(),
                service.serviceName(),
                allocation.job().namespace(),
                node.id(),
                node.profile().datacenter(),
                allocation.job().id(),
                allocation.id(),
                service.tags(),
                service.address(),
                service.port(),
                status,
                old == null ? transaction.index() : old.createIndex(),
                transaction.index()));
    }

    private static ServiceKey key(Allocation allocation, ServiceInstance service) {
        return new ServiceKey(allocation.job().namespace(), service.serviceName(), service.id());
    }
}
