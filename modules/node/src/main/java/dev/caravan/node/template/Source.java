package dev.caravan.node.template;

/**
 * Something outside the cluster that templates read, such as a key in Consul. Equal sources are one subscription, so
 * make it a record.
 */
public interface Source<T> {
    /** What is known of a source. */
    sealed interface Reading<T> {}

    /** No answer has come yet. */
    record Pending<T>() implements Reading<T> {}

    record Found<T>(T value) implements Reading<T> {}

    /** It cannot be had for now. A task that waits to start is told {@code description}, and one that runs goes on. */
    record Missing<T>(String description) implements Reading<T> {}

    /** It is given up, which fails the template. */
    record Failed<T>(String reason) implements Reading<T> {}

    /** Returns at once, and may be called again. From now on {@code onChange} runs whenever the reading changes. */
    Reading<T> subscribe(Runnable onChange);

    void unsubscribe(Runnable onChange);
}
