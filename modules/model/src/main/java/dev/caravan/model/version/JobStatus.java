package dev.caravan.model.version;

public enum JobStatus {
    /** Has work that waits for the scheduler, for room or for a retry, and none placed. */
    PENDING,
    RUNNING,
    /** Nothing runs, and nothing will until someone acts. */
    DEAD
}
