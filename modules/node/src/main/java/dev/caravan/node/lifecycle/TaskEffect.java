package dev.caravan.node.lifecycle;

/** What the node must do for a task, once the step that asked for it is stored. */
public enum TaskEffect {
    /** Prepare and start the next run, and answer with {@code Started} or {@code LaunchFailed}. */
    LAUNCH,
    /** Give up a launch that is still waiting for something. It is answered all the same. */
    ABORT_LAUNCH,
    /** Send the {@code kill_signal}. */
    INTERRUPT,
    KILL,
    /** Let the driver forget the run that has ended. */
    RELEASE,
    /** The task is dead: stop watching for it. */
    FINISH
}
