package dev.caravan.server.simulation;

/** What may go wrong in a run. Each run has its own few of these, so that no fault always hides another. */
enum Fault {
    /** A node's stream breaks, so that messages are lost, and those not yet acknowledged come twice. */
    LOST_MESSAGES,
    LATE_MESSAGES,
    /** The scheduler falls behind the commands. */
    BUSY_LEADER,
    CHANGE_OF_LEADER,
    SERVER_RESTART,
    CLOCK_JUMP,
    FLAPPING_NODE,
    AGENT_RESTART,
    REBOOT,
    TASK_CRASH,
    /** A template with {@code change_max_parallel} changes in every service. */
    TEMPLATE_CHANGE,
    DRAIN,
    INELIGIBLE_NODE,
    PURGED_NODE,
    GARBAGE_COLLECTION
}
