package dev.caravan.model.job;

/** How a job's allocations are placed and how long they live. */
public enum JobType {
    SERVICE,
    BATCH,
    SYSTEM,
    SYSBATCH;

    /** Whether tasks are meant to finish. */
    public boolean isBatch() {
        return this == BATCH || this == SYSBATCH;
    }

    /** Whether each group runs once on every node that suits it. */
    public boolean isSystem() {
        return this == SYSTEM || this == SYSBATCH;
    }
}
