package dev.caravan.model.job;

/** What happens to a task when one of its files or tokens changes. */
public enum ChangeMode {
    NOOP,
    RESTART,
    SIGNAL,
    SCRIPT
}
