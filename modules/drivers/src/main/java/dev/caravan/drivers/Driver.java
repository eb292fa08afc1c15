package dev.caravan.drivers;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs tasks in one way. Methods may block, and are called from many virtual threads at once. */
public interface Driver {
    /** Whether the driver can work on this machine now. The node asks at start-up and then from time to time. */
    Fingerprint fingerprint();

    /** Whether tasks have a root of their own, in which their folders are /alloc, /local and /secrets. */
    default boolean isolatesFiles() {
        return false;
    }

    /** Checks a task's {@code config} block, already interpolated, and names every mistake in it. */
    void validate(Map<String, Object> config) throws DriverException;

    /**
     * Does the slow work that must come before {@link #start}, such as a download. The node interrupts it if the task
     * is stopped meanwhile.
     *
     * @param progress takes messages for the task's events
     */
    default void prepare(TaskLaunch launch, Consumer<String> progress) throws DriverException, InterruptedException {}

    /** Starts a task, and returns once it runs. The task must outlive the agent. */
    RunningTask start(TaskLaunch launch) throws DriverException, InterruptedException;

    /**
     * Finds the task of an earlier {@link #start}, running or ended, after the agent restarted. The node stores the ID
     * before it starts the task, so there may be none.
     */
    Optional<RunningTask> recover(String id) throws DriverException, InterruptedException;

    /**
     * Makes an allocation's network namespace, or finds the one made before, if this driver's tasks can join no other.
     * If no driver of a group makes one, the node does.
     *
     * @param hostname empty if the group names none
     * @return the namespace's file, which holds only a loopback device at first
     */
    default Optional<Path> createNetwork(TaskOrigin origin, String hostname)
            throws DriverException, InterruptedException {
        return Optional.empty();
    }

    /** Removes what {@link #createNetwork} made, if anything. */
    default void destroyNetwork(String allocationId) throws DriverException, InterruptedException {}
}
