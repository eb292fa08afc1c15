package dev.caravan.model.session;

import dev.caravan.model.JobKey;

/** Something in the cluster's state that a template, a secret block or an answer in DNS depends on. */
public sealed interface Query {
    /** Answered by {@link Answer.Namespaces}. */
    record Namespaces() implements Query {}

    /** The task whose rights a variable is read with. It is the same for all copies of a group, which so share a watch. */
    record Reader(JobKey job, String group, String task) {}

    /** Answered by {@link Answer.Instances}. */
    record ServiceInstances(String namespace, String name) implements Query {}

    /** Answered by {@link Answer.Services}. */
    record ServiceNames(String namespace) implements Query {}

    /** Answered by {@link Answer.MaybeVariable}. */
    record VariableAt(String namespace, String path, Reader reader) implements Query {}

    /** Answered by {@link Answer.Variables}. */
    record VariablesUnder(String namespace, String prefix, Reader reader) implements Query {}
}
