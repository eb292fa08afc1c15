package dev.caravan.drivers;

import dev.caravan.linux.Signal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One run of a task, from its start until the node has recorded its end. */
public interface RunningTask {
    /** Completes when the task and everything that it started are gone, and its logs are whole. */
    CompletableFuture<TaskExit> exit();

    /** Asks the task to stop, with the driver's usual signal if {@code signal} is null. */
    void interrupt(@Nullable Signal signal) throws DriverException;

    /** Ends the task by force. */
    void kill() throws DriverException;

    void signal(Signal signal) throws DriverException;

    /** What the task uses now. */
    TaskUsage usage() throws DriverException;

    /** Runs a command in the surroundings that {@code task} describes, and kills it after {@code timeout}. */
    CommandResult exec(TaskLaunch task, List<String> command, Duration timeout)
            throws DriverException, InterruptedException;

    /** Frees what the driver keeps of this run. After it, {@link Driver#recover} finds nothing. */
    void destroy();
}
