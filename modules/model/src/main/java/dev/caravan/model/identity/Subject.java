package dev.caravan.model.identity;

import dev.caravan.model.Id;

/** Whom a node wants an identity for. */
public sealed interface Subject {
    /** The node itself. */
    record OfNode() implements Subject {}

    /** @param identity the name of one of the task's identities */
    record OfTask(Id allocation, String task, String identity) implements Subject {}

    /** @param identity the name of the identity of one of the group's or its tasks' services */
    record OfService(Id allocation, String identity) implements Subject {}
}
