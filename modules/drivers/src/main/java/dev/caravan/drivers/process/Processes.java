package dev.caravan.drivers.process;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.linux.Cgroup;
import dev.caravan.linux.Cgroups;
import dev.caravan.linux.Launch;
import dev.caravan.supervisor.SupervisedProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts tasks under the supervisor, each in a cgroup named after its run, and finds them again. */
public record Processes(DriverContext context, Entrance entrance) {
    private static final Logger LOG = LoggerFactory.getLogger(Processes.class);

    /** Runs a further command beside a task, whose first process is {@code pid}. */
    public interface Entrance {
        RunningCommand enter(TaskLaunch task, int pid, Command command) throws DriverException, IOException;
    }

    /** Describes a task's process, given the folders of its cgroup. */
    public interface Plan {
        Launch launch(List<Path> cgroups) throws DriverException;
    }

    public RunningTask start(TaskLaunch task, boolean inCgroup, Plan plan) throws DriverException {
        Cgroups cgroups = inCgroup ? context.cgroups() : null;
        Cgroup cgroup = cgroups == null ? null : cgroups.named(task.id());
        boolean started = false;
        try {
            Launch launch = plan.launch(cgroups == null ? List.of() : cgroups.create(task.id(), task.limits()));
            SupervisedProcess process = context.supervisor().start(task.id(), launch, task.logs());
            started = true;
            return new ProcessTask(process, cgroup, this);
        } catch (IOException e) {
            throw launchFailure(e);
        } finally {
            if (!started) destroy(cgroup);
        }
    }

    public Optional<RunningTask> recover(String id) throws DriverException, InterruptedException {
        Cgroups cgroups = context.cgroups();
        Cgroup cgroup = cgroups != null && cgroups.named(id).exists() ? cgroups.named(id) : null;
        try {
            Optional<SupervisedProcess> process = context.supervisor().find(id);
            if (process.isEmpty()) destroy(cgroup);
            return process.map(found -> new ProcessTask(found, cgroup, this));
        } catch (IOException e) {
            throw DriverException.recoverable("cannot ask the supervisor: " + e.getMessage(), e);
        }
    }

    /** The folders of a running task's cgroup; none if it has none. */
    public List<Path> cgroupOf(TaskLaunch task) {
        Cgroups cgroups = context.cgroups();
        if (cgroups == null) return List.of();
        return cgroups.named(task.id()).folders().stream()
                .filter(Files::isDirectory)
                .toList();
    }

    public static DriverException launchFailure(IOException cause) {
        return DriverException.permanent("failed to launch command: " + cause.getMessage(), cause);
    }

    void destroy(@Nullable Cgroup cgroup) {
        try {
            // On cgroup v1, the supervisor's thread that launched the task may not have left yet.
            if (cgroup != null) cgroup.destroy(context.supervisor().pid());
        } catch (IOException e) {
            LOG.warn("cannot remove a task's cgroup: {}", e.toString());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
