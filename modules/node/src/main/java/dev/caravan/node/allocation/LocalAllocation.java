package dev.caravan.node.allocation;

import static java.util.Objects.requireNonNull;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.drivers.TaskExit;
import dev.caravan.drivers.TaskUsage;
import dev.caravan.linux.Signal;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.node.NodeResources;
import dev.caravan.node.error.NodeException;
import dev.caravan.node.files.AllocFiles;
import dev.caravan.node.files.DiskArchive;
import dev.caravan.node.files.Frames;
import dev.caravan.node.files.Position;
import dev.caravan.node.lifecycle.TaskEvents;
import dev.caravan.node.lifecycle.TaskInput;
import dev.caravan.node.lifecycle.TaskProgress;
import dev.caravan.node.service.CheckResult;
import dev.caravan.node.stats.AllocStats;
import dev.caravan.node.stats.Sampler;
import dev.caravan.node.template.TemplateFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the API can do with an allocation on this node. Methods refuse with a {@link NodeException}. Where one takes a
 * task, an empty name means all of them.
 */
public final class LocalAllocation {
    private static final Logger LOG = LoggerFactory.getLogger(LocalAllocation.class);
    private static final Duration STOP_NOTICE = Duration.ofSeconds(30);

    private final AllocationRunner runner;
    private final Facilities facilities;
    private final Sampler<Map<String, TaskUsage>> usage = new Sampler<>(this::measure);

    LocalAllocation(AllocationRunner runner, Facilities facilities) {
        this.runner = runner;
        this.facilities = facilities;
    }

    /** The servers' latest word on it, such as its namespace and job. */
    public Allocation allocation() {
        return runner.allocation();
    }

    public AllocFiles files() {
        return new AllocFiles(facilities.folderOf(runner.id()), facilities.changes());
    }

    /**
     * A task's log, across its rotated files. With {@code follow} the stream ends when the task is dead.
     *
     * @param stream "stdout" or "stderr"
     */
    public Frames logs(String task, String stream, Position position, boolean follow) {
        if (task.isEmpty()) throw NodeException.badRequest("must provide task name");
        requireKnown(task);
        if (runner.progress().of(task).state().startedAt() == null) {
            throw NodeException.notFound("task \"" + task + "\" not started yet. No logs available");
        }
        return files().logs(
                        task,
                        stream,
                        position,
                        follow ? () -> !runner.progress().of(task).isDead() : null);
    }

    /** Waits for the end of an allocation that is being replaced. The word to stop it may still be on its way. */
    public void awaitEnd() throws InterruptedException {
        while (true) {
            try {
                runner.ended().get(STOP_NOTICE.toSeconds(), TimeUnit.SECONDS);
                return;
            } catch (TimeoutException | ExecutionException _) {
                if (runner.allocation().isLive()) throw NodeException.badRequest("the allocation is still running");
            }
        }
    }

    /** Writes its ephemeral disk as a tar. It must have ended. */
    public void writeDisk(OutputStream out) throws IOException {
        DiskArchive.write(facilities.folderOf(runner.id()), runner.allocation().group(), out);
    }

    /** The latest result of each check, by its ID. */
    public Map<String, CheckResult> checks() {
        return runner.checks().results();
    }

    public AllocStats stats(String task) throws InterruptedException {
        if (!task.isEmpty()) requireKnown(task);
        NodeResources.Cpu cpu = facilities.profile().get().nodeResources().cpu();
        return AllocStats.of(usage.sample(), task, cpu.mhzPerCore());
    }

    /** Signals running tasks. An empty {@code signalName} means SIGKILL. */
    public void signal(String task, String signalName) {
        Signal signal = Signal.named(signalName.isEmpty() ? "SIGKILL" : signalName)
                .orElseThrow(() -> NodeException.badRequest("unknown signal \"" + signalName + "\""));
        runner.call(() -> {
            for (String name : running(task)) {
                try {
                    requireNonNull(runner.tasks().get(name)).signal(signal);
                } catch (DriverException e) {
                    throw NodeException.failed("cannot signal task \"" + name + "\"", e);
                }
                runner.feed(name, new TaskInput.Note(TaskEvents.signaling(signal, "")));
            }
        });
    }

    /** Starts a command inside a running task. The caller closes it. */
    public RunningCommand enter(String task, Command command) throws InterruptedException {
        if (!facilities.config().remoteExec())
            throw NodeException.forbidden("Permission denied: this node has disable_remote_exec");
        requireKnown(task);
        LOG.info(
                "running a command in a task: alloc_id={} task={} program={}",
                runner.id(),
                task,
                JsonCodec.writeString(command.arguments().getFirst()));
        try {
            return requireNonNull(runner.tasks().get(task))
                    .enter(runner.progress().of(task).runs(), command)
                    .orElseThrow(() -> NodeException.badRequest("task \"" + task + "\" is not running"));
        } catch (DriverException | TemplateFailure | IllegalArgumentException e) {
            throw NodeException.failed("cannot run the command", e);
        }
    }

    /** Restarts running tasks in place, whatever their restart policy says. Returns once they have exited. */
    public void restart(String task) throws InterruptedException {
        String reason = task.isEmpty() ? "User requested running tasks to restart" : "User requested task to restart";
        var restart = new TaskInput.Restart(TaskEvents.restartSignaled(reason), false);
        restarting(() -> {
            List<String> waiting = names(name -> (task.isEmpty() || task.equals(name))
                    && runner.progress().of(name).stage() == TaskProgress.Stage.BACKING_OFF);
            boolean onlyWaiting = !waiting.isEmpty()
                    && (!task.isEmpty() || runner.runningTasks().isEmpty());
            if (!onlyWaiting) running(task).forEach(name -> runner.feed(name, restart));
            waiting.forEach(name -> runner.feed(name, restart));
        });
    }

    /** Runs the allocation again from its prestart tasks on. */
    public void restartAll() throws InterruptedException {
        TaskEvent reason = TaskEvents.restartSignaled("User requested all tasks to restart");
        restarting(() -> {
            for (String name : runner.tasks().keySet()) {
                boolean dead = runner.progress().of(name).isDead();
                runner.feed(name, dead ? new TaskInput.Revive(reason) : new TaskInput.Restart(reason, false));
            }
        });
    }

    AllocationRunner runner() {
        return runner;
    }

    private void restarting(Runnable action) throws InterruptedException {
        var exits = new ArrayList<Future<TaskExit>>();
        runner.call(() -> {
            if (runner.progress().isEnding()) throw NodeException.badRequest("the allocation is stopping or has ended");
            action.run();
            runner.tasks().forEach((name, task) -> {
                if (runner.progress().of(name).goal() == TaskProgress.Goal.RESTART)
                    task.exit().ifPresent(exits::add);
            });
        });
        try {
            for (Future<TaskExit> exit : exits) exit.get();
        } catch (ExecutionException e) {
            throw NodeException.failed("cannot restart", e);
        }
    }

    private List<String> running(String task) {
        if (!task.isEmpty()) requireKnown(task);
        List<String> names = names(name -> (task.isEmpty() || task.equals(name))
                && runner.progress().of(name).stage().hasProcess());
        if (names.isEmpty()) throw NodeException.badRequest("Task not running");
        return names;
    }

    private List<String> names(Predicate<String> which) {
        return runner.tasks().keySet().stream().filter(which).toList();
    }

    private void requireKnown(String task) {
        if (!runner.tasks().containsKey(task)) throw NodeException.badRequest("unknown task name \"" + task + "\"");
    }

    private Map<String, TaskUsage> measure() {
        var measured = new HashMap<String, TaskUsage>();
        runner.tasks().forEach((name, task) -> task.usage().ifPresent(found -> measured.put(name, found)));
        return measured;
    }
}
