package dev.caravan.model.session;

/** Something in the cluster's state that a template or a secret block depends on. */
public sealed interface Query {
    String namespace();

    /** Answered by {@link Answer.Instances}. */
    record ServiceInstances(String namespace, String name) implements Query {}

    /** Answered by {@link Answer.Services}. */
    record ServiceNames(String namespace) implements Query {}

    /** Answered by {@link Answer.MaybeVariable}. */
    record VariableAt(String namespace, String path) implements Query {}

    /** Answered by {@link Answer.Variables}. */
    record VariablesUnder(String namespace, String prefix) implements Query {}
}
