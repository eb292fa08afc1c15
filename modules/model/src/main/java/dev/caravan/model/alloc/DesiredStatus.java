package dev.caravan.model.alloc;

/** What the servers want of an allocation. It never goes back to {@link #RUN}. */
public enum DesiredStatus {
    RUN,
    STOP,
    /** Stop, to make room for more important work. */
    EVICT
}
