package dev.caravan.drivers.rawexec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.CommandResult;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskExit;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskUsage;
import dev.caravan.linux.Cgroup;
import dev.caravan.linux.Launch;
import dev.caravan.linux.ProcessInfo;
import dev.caravan.linux.Signal;
import dev.caravan.supervisor.LogSettings;
import dev.caravan.supervisor.ProcessState;
import dev.caravan.supervisor.SupervisedProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a raw_exec task. */
final class RawExecTask implements RunningTask {
    private static final Logger LOG = LoggerFactory.getLogger(RawExecTask.class);
    private static final int SIGNAL_EXIT_BASE = 128;
    private static final long COMMAND_OUTPUT_BYTES = 16 * 1024;

    /** Describes how to run a further command beside the task. */
    interface Surroundings {
        Launch launch(TaskLaunch task, List<String> command) throws DriverException;
    }

    private final SupervisedProcess process;
    private final @Nullable Cgroup cgroup;
    private final DriverContext context;
    private final Surroundings surroundings;
    private final CompletableFuture<TaskExit> exit;

    RawExecTask(SupervisedProcess process, @Nullable Cgroup cgroup, DriverContext context, Surroundings surroundings) {
        this.process = process;
        this.cgroup = cgroup;
        this.context = context;
        this.surroundings = surroundings;
        exit = process.ended().thenApplyAsync(state -> cleanUp(state, cgroup, context), Thread::startVirtualThread);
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
    public CommandResult exec(TaskLaunch task, List<String> command, Duration timeout)
            throws DriverException, InterruptedException {
        Launch launch = surroundings.launch(task, command);
        try {
            Path folder = Files.createTempDirectory(Files.createDirectories(context.stateFolder()), "exec");
            try {
                return new CommandResult(run(launch, folder, timeout), output(folder));
            } finally {
                for (Path file : files(folder)) Files.delete(file);
                Files.delete(folder);
            }
        } catch (IOException e) {
            throw DriverException.permanent("failed to launch command: " + e.getMessage(), e);
        }
    }

    @Override
    public RunningCommand enter(TaskLaunch task, Command command) throws DriverException {
        throw DriverException.permanent("raw_exec cannot run interactive commands");
    }

    @Override
    public void destroy() {
        process.forget();
    }

    static void destroy(@Nullable Cgroup cgroup, DriverContext context) {
        try {
            // On cgroup v1, the supervisor's thread that launched the task may not have left yet.
            if (cgroup != null) cgroup.destroy(context.supervisor().pid());
        } catch (IOException e) {
            LOG.warn("cannot remove a task's cgroup: {}", e.toString());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private int run(Launch launch, Path outputFolder, Duration timeout)
            throws IOException, InterruptedException, DriverException {
        var logs = new LogSettings(outputFolder, "command", 2, COMMAND_OUTPUT_BYTES);
        SupervisedProcess command = context.supervisor().start("exec-" + UUID.randomUUID(), launch, logs);
        try {
            return exitOf(command.ended().get(timeout.toNanos(), TimeUnit.NANOSECONDS), false)
                    .code();
        } catch (TimeoutException | ExecutionException e) {
            throw DriverException.permanent("the command did not end within " + timeout.toMillis() + " ms", e);
        } finally {
            command.forget();
        }
    }

    private static String output(Path folder) throws IOException {
        var output = new StringBuilder();
        for (Path file : files(folder)) output.append(new String(Files.readAllBytes(file), UTF_8));
        return output.toString();
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    private static TaskExit cleanUp(ProcessState state, @Nullable Cgroup cgroup, DriverContext context) {
        boolean outOfMemory = cgroup != null && cgroup.sawOutOfMemoryKill();
        destroy(cgroup, context);
        return exitOf(state, outOfMemory);
    }

    private static TaskExit exitOf(ProcessState state, boolean outOfMemory) {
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

    private static Duration cpuTime(List<ProcessInfo> members, ToLongFunction<ProcessInfo> ticks) {
        return Duration.ofSeconds(members.stream().mapToLong(ticks).sum()).dividedBy(ProcessInfo.TICKS_PER_SECOND);
    }
}
