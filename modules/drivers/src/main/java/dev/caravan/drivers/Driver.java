package dev.caravan.drivers;

import java.util.Map;
import java.util.Optional;

/** Runs tasks in one way. Methods may block, and are called from many virtual threads at once. */
public interface Driver {
    /** Whether the driver can work on this machine now. The node asks at start-up and then from time to time. */
    Fingerprint fingerprint();

    /** Checks a task's {@code config} block, already interpolated, and names every mistake in it. */
    void validate(Map<String, Object> config) throws DriverException;

    /** Starts a task, and returns once it runs. The task must outlive the agent. */
    RunningTask start(TaskLaunch launch) throws DriverException, InterruptedException;

    /**
     * Finds the task of an earlier {@link #start}, running or ended, after the agent restarted. The node stores the ID
     * before it starts the task, so there may be none.
     */
    Optional<RunningTask> recover(String id) throws DriverException, InterruptedException;
}
