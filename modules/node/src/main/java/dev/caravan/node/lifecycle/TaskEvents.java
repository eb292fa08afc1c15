package dev.caravan.node.lifecycle;

import dev.caravan.drivers.TaskExit;
import dev.caravan.linux.Signal;
import dev.caravan.model.Durations;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.alloc.TaskEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The events in a task's history, with the types, details and messages that Nomad's users and tools know. */
public final class TaskEvents {
    private TaskEvents() {}

    public static TaskEvent setup(String message) {
        return event("Task Setup", message, Map.of("message", message));
    }

    public static TaskEvent setupFailure(String error) {
        return event("Setup Failure", error, Map.of("setup_error", error));
    }

    public static TaskEvent invalid(String error) {
        return event("Failed Validation", error, Map.of("validation_error", error));
    }

    public static TaskEvent downloading() {
        return event("Downloading Artifacts", "Client is downloading artifacts", Map.of());
    }

    public static TaskEvent downloadFailure(String error) {
        return event("Failed Artifact Download", error, Map.of("download_error", error));
    }

    public static TaskEvent driverMessage(String message) {
        return event("Driver", message, Map.of("driver_message", message));
    }

    public static TaskEvent driverFailure(String error) {
        return event("Driver Failure", error, Map.of("driver_error", error));
    }

    /** What keeps a task from starting, as told by {@code source}, such as "Template". */
    public static TaskEvent waiting(String source, String message) {
        return event(source, message, Map.of());
    }

    /** A reason to stop a task that also fails it. */
    public static TaskEvent fatal(String reason) {
        return failing(event("Killing", reason, Map.of("kill_reason", reason)));
    }

    public static TaskEvent restartSignaled(String reason) {
        return event("Restart Signaled", reason, Map.of("restart_reason", reason));
    }

    static TaskEvent rebooted() {
        return restartSignaled("The node has rebooted");
    }

    public static TaskEvent signaling(Signal signal, String reason) {
        String message =
                reason.isEmpty() ? "Task being sent a signal" : "Task being sent signal " + signal + ": " + reason;
        return event(
                "Signaling",
                message,
                Map.of("signal", signal.name(), "task_signal", signal.name(), "task_signal_reason", reason));
    }

    public static TaskEvent hook(String message, boolean failed) {
        return event(failed ? "Task hook failed" : "Task hook message", message, Map.of("message", message));
    }

    public static TaskEvent disconnected(boolean fails) {
        TaskEvent event =
                event("Killing", "The node has lost its servers for longer than stop_on_client_after", Map.of());
        return fails ? failing(event) : event;
    }

    public static TaskEvent reconnected() {
        return event("Reconnected", "Client reconnected", Map.of());
    }

    static TaskEvent received() {
        return event("Received", "Task received by client", Map.of());
    }

    static TaskEvent started() {
        return event("Started", "Task started by client", Map.of());
    }

    static TaskEvent terminated(TaskExit exit) {
        String problem = exit.outOfMemory() ? "OOM Killed" : exit.problem();
        var details = new HashMap<>(Map.of(
                "exit_code", String.valueOf(exit.code()),
                "signal", String.valueOf(exit.signal()),
                "oom_killed", String.valueOf(exit.outOfMemory())));
        String message = "Exit Code: " + exit.code() + (exit.signal() == 0 ? "" : ", Signal: " + exit.signal());
        if (problem.isEmpty()) return event("Terminated", message, details);
        details.put("exit_message", problem);
        return event("Terminated", message + ", Exit Message: \"" + problem + "\"", details);
    }

    static TaskEvent restarting(String reason, Duration delay) {
        return event(
                "Restarting",
                "Task restarting in " + Durations.format(delay),
                Map.of("restart_reason", reason, "start_delay", String.valueOf(delay.toNanos())));
    }

    static TaskEvent notRestarting(String reason) {
        return failing(event("Not Restarting", reason, Map.of("restart_reason", reason)));
    }

    static TaskEvent draining(Duration delay) {
        String message = "Waiting for shutdown_delay of " + Durations.format(delay) + " before killing the task.";
        return event("Waiting for shutdown delay", message, Map.of());
    }

    static TaskEvent killing(Duration timeout) {
        String text = Durations.format(timeout);
        return event(
                "Killing",
                "Sent interrupt. Waiting " + text + " before force killing",
                Map.of("kill_timeout", text, "kill_timeout_nanos", String.valueOf(timeout.toNanos())));
    }

    static TaskEvent killed() {
        return event("Killed", "Task successfully killed", Map.of());
    }

    static TaskEvent lost() {
        return event(
                "Failed Restoring Task",
                "The machine restarted; the task runs again if the servers still want it",
                Map.of());
    }

    static TaskEvent siblingFailed(String sibling) {
        return event(
                "Sibling Task Failed", "Task's sibling \"" + sibling + "\" failed", Map.of("failed_sibling", sibling));
    }

    static TaskEvent leaderDead() {
        return event("Leader Task Dead", "Leader Task in Group dead", Map.of());
    }

    static TaskEvent mainTasksDead() {
        return event("Main Tasks Dead", "Main tasks in the group died", Map.of());
    }

    static TaskEvent unhealthy(String message) {
        return event("Alloc Unhealthy", message, Map.of("message", message));
    }

    /** The step that records an event gives it its time. */
    private static TaskEvent event(String type, String message, Map<String, String> details) {
        return new TaskEvent(type, Instant.EPOCH, message, false, FrozenMap.copyOf(details));
    }

    private static TaskEvent failing(TaskEvent event) {
        var details = new HashMap<>(event.details());
        details.put("fails_task", "true");
        return new TaskEvent(event.type(), event.time(), event.displayMessage(), true, FrozenMap.copyOf(details));
    }
}
