package dev.caravan.model.schema;

/** How far a job has come on its way from a file into the cluster. */
public enum Stage {
    /** As {@code job run -output} prints it. */
    PARSED,
    /** As {@code /v1/jobs/parse} gives it when asked to canonicalize. */
    CANONICAL,
    /** As it is stored. */
    ADMITTED
}
