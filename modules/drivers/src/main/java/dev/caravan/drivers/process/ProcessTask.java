package dev.caravan.drivers.process;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskExit;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskUsage;
import dev.caravan.linux.Cgroup;
import dev.caravan.linux.ProcessInfo;
import dev.caravan.linux.Signal;
import dev.caravan.supervisor.ProcessState;
import dev.caravan.supervisor.SupervisedProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One run of a task that the supervisor runs. */
final class ProcessTask implements RunningTask {
    private static final int SIGNAL_EXIT_BASE = 128;

    private final SupervisedProcess process;
    private final @Nullable Cgroup cgroup;
    private final Processes processes;
    private final CompletableFuture<TaskExit> exit;

    ProcessTask(SupervisedProcess process, @Nullable Cgroup cgroup, Processes processes) {
        this.process = process;
        this.cgroup = cgroup;
        this.processes = processes;
        exit = process.ended().thenApplyAsync(state -> cleanUp(state, cgroup, processes), Thread::startVirtualThread);
    }

    @Override
    public CompletableFuture<TaskExit> exit() {
        return exit;
    }

    @Override
    public void interrupt(@Nullable Signal signal) {
        process.signal(requireNonNullElse(signal, Signal.SIGINT));
    }

    @Override
    public void kill() {
        process.signal(Signal.SIGKILL);
    }

    @Override
    public void signal(Signal signal) {
        process.signal(signal);
    }

    @Override
    public TaskUsage usage() {
        List<ProcessInfo> members = cgroup == null
                ? process.lineage().members()
                : cgroup.pids().stream()
                        .flatMap(pid -> ProcessInfo.of(pid).stream())
                        .toList();
        return new TaskUsage(
                members.stream().mapToLong(ProcessInfo::residentBytes).sum(),
                members.stream().mapToLong(ProcessInfo::swapBytes).sum(),
                cpuTime(members, ProcessInfo::userTicks),
                cpuTime(members, ProcessInfo::systemTicks));
    }

    @Override
    public RunningCommand enter(TaskLaunch task, Command command) throws DriverException {
        if (command.arguments().isEmpty()) throw DriverException.permanent("there is no command to run");
        int pid = process.pid().orElseThrow(() -> DriverException.permanent("the task has ended"));
        try {
            return processes.entrance().enter(task, pid, command);
        } catch (IOException e) {
            throw Processes.launchFailure(e);
        }
    }

    @Override
    public void destroy() {
        process.forget();
    }

    static TaskExit exitOf(ProcessState state, boolean outOfMemory) {
        return switch (state) {
            case ProcessState.Exited(int code, int signal) ->
                new TaskExit(
                        signal == 0 ? code : SIGNAL_EXIT_BASE + signal,
                        signal,
                        outOfMemory && (code != 0 || signal != 0),
                        "");
            case ProcessState.Refused(var reason) -> TaskExit.unknown(reason);
            case ProcessState.Vanished _, ProcessState.Running _ ->
                TaskExit.unknown("exit status unknown: the machine or the task's supervisor restarted while it ran");
        };
    }

    private static TaskExit cleanUp(ProcessState state, @Nullable Cgroup cgroup, Processes processes) {
        boolean outOfMemory = cgroup != null && cgroup.sawOutOfMemoryKill();
        processes.destroy(cgroup);
        return exitOf(state, outOfMemory);
    }

    private static Duration cpuTime(List<ProcessInfo> members, ToLongFunction<ProcessInfo> ticks) {
        return Duration.ofSeconds(members.stream().mapToLong(ticks).sum()).dividedBy(ProcessInfo.TICKS_PER_SECOND);
    }
}
