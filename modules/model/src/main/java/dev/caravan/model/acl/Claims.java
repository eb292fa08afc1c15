package dev.caravan.model.acl;

import dev.caravan.model.Id;

/** Whom a JWT that this cluster has signed speaks for. */
public sealed interface Claims {
    /**
     * A task or a service.
     *
     * @param job the parent's ID, for a dispatched or periodic job
     * @param task empty for a group's service
     */
    record OfWorkload(String namespace, String job, String group, String task, Id allocation) implements Claims {}

    record OfNode(Id node) implements Claims {}
}
