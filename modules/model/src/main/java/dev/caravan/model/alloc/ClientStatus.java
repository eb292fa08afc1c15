package dev.caravan.model.alloc;

/** How an allocation is doing on its node. */
public enum ClientStatus {
    PENDING,
    RUNNING,
    COMPLETE,
    FAILED,
    /** Its node went down. Only servers say this. */
    LOST,
    /** Its node is disconnected, and may come back. Only servers say this. */
    UNKNOWN;

    public boolean hasEnded() {
        return this == COMPLETE || this == FAILED || this == LOST;
    }
}
