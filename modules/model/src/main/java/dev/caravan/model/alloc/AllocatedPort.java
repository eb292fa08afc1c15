package dev.caravan.model.alloc;

/**
 * A port on one of the node's addresses.
 *
 * @param to the port inside the allocation's network, or 0 if it is not mapped
 * @param task empty, unless the port comes from the older network block in a task's resources
 * @param ignoreCollision other allocations may have the same port, so it is not booked
 */
public record AllocatedPort(
        String label,
        int value,
        int to,
        String hostIp,
        String hostNetwork,
        boolean dynamic,
        String task,
        boolean ignoreCollision) {
    /** The port that the allocation listens on. */
    public int inside() {
        return to > 0 ? to : value;
    }
}
