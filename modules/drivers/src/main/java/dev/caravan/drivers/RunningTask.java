package dev.caravan.drivers;

import dev.caravan.linux.Signal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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

    /** The task's own address, if the driver gave it one. */
    default Optional<TaskAddress> address() {
        return Optional.empty();
    }

    /** Starts a command in the surroundings that {@code task} describes. */
    RunningCommand enter(TaskLaunch task, Command command) throws DriverException, InterruptedException;

    /** Runs a command with no input, as {@link #enter} does, and ends it after {@code timeout}. */
    default CommandResult exec(TaskLaunch task, List<String> arguments, Duration timeout)
            throws DriverException, InterruptedException {
        var output = new OutputTail();
        try (RunningCommand command = enter(task, new Command(arguments, false, output, output))) {
            command.closeInput();
            int code = command.exit().get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            return new CommandResult(code, output.text());
        } catch (TimeoutException e) {
            throw DriverException.permanent("the command did not end within " + timeout.toMillis() + " ms", e);
        } catch (IOException | ExecutionException e) {
            throw DriverException.permanent("the command failed: " + e.getMessage(), e);
        }
    }

    /** Frees what the driver keeps of this run. After it, {@link Driver#recover} finds nothing. */
    void destroy();
}
