package dev.caravan.drivers.rawexec;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Fingerprint;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.linux.Account;
import dev.caravan.linux.Cgroup;
import dev.caravan.linux.Cgroups;
import dev.caravan.linux.Launch;
import dev.caravan.supervisor.SupervisedProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has the supervisor run a task's command on the host, in a cgroup of its own where the agent may make one. */
final class RawExecDriver implements Driver {
    private final RawExecSettings settings;
    private final DriverContext context;
    private final int agentUid = Account.currentUid();
    private final int agentGid = Account.currentGid();

    RawExecDriver(RawExecSettings settings, DriverContext context) {
        this.settings = settings;
        this.context = context;
    }

    @Override
    public Fingerprint fingerprint() {
        return settings.enabled() ? Fingerprint.healthy(Map.of()) : Fingerprint.undetected("disabled");
    }

    @Override
    public void validate(Map<String, Object> config) throws DriverException {
        RawExecConfig.read(config);
    }

    @Override
    public RunningTask start(TaskLaunch task) throws DriverException, InterruptedException {
        if (!settings.enabled()) throw DriverException.permanent("raw_exec is disabled on this node");
        RawExecConfig config = RawExecConfig.read(task.config());
        List<String> command = Stream.concat(Stream.of(config.command()), config.args().stream())
                .toList();
        Cgroup cgroup = ownCgroup(task, config);
        boolean started = false;
        try {
            Cgroups cgroups = context.cgroups();
            if (cgroups != null && cgroup != null) cgroups.create(task.id(), task.limits());
            SupervisedProcess process = context.supervisor().start(task.id(), launch(task, command), task.logs());
            started = true;
            return new RawExecTask(process, cgroup, context, this::launch);
        } catch (IOException e) {
            throw DriverException.permanent("failed to launch command: " + e.getMessage(), e);
        } finally {
            if (!started) RawExecTask.destroy(cgroup, context);
        }
    }

    @Override
    public Optional<RunningTask> recover(String id) throws DriverException, InterruptedException {
        Cgroups cgroups = context.cgroups();
        Cgroup cgroup = cgroups != null && cgroups.named(id).exists() ? cgroups.named(id) : null;
        try {
            Optional<SupervisedProcess> process = context.supervisor().find(id);
            if (process.isEmpty()) RawExecTask.destroy(cgroup, context);
            return process.map(found -> new RawExecTask(found, cgroup, context, this::launch));
        } catch (IOException e) {
            throw DriverException.recoverable("cannot ask the supervisor: " + e.getMessage(), e);
        }
    }

    private @Nullable Cgroup ownCgroup(TaskLaunch task, RawExecConfig config) {
        Cgroups cgroups = context.cgroups();
        boolean wanted = !settings.noCgroups() && config.cgroupOverrides().isEmpty();
        return cgroups != null && wanted ? cgroups.named(task.id()) : null;
    }

    /** How to run a command, the task's own or another, in the task's surroundings. */
    private Launch launch(TaskLaunch task, List<String> command) throws DriverException {
        RawExecConfig config = RawExecConfig.read(task.config());
        Path folder = config.workDir().isEmpty() ? task.taskFolder() : Path.of(config.workDir());
        if (!Files.isDirectory(folder)) throw DriverException.permanent("work_dir " + folder + " is not a folder");
        Map<String, String> environment = environment(task, config);
        Cgroup cgroup = ownCgroup(task, config);
        List<Path> cgroups = cgroup == null
                ? config.cgroupOverrides()
                : cgroup.folders().stream().filter(Files::isDirectory).toList();
        Path program = Programs.find(command.getFirst(), task.taskFolder(), System.getenv("PATH"));
        List<String> arguments = Stream.concat(
                        Stream.of(program.toString()), command.stream().skip(1))
                .toList();
        return new Launch(
                program, arguments, environment, folder, account(task.user()), cgroups, config.oomScoreAdjustment());
    }

    private Map<String, String> environment(TaskLaunch task, RawExecConfig config) {
        var environment = new HashMap<>(task.inheritedEnvironment());
        environment.putAll(task.environment());
        Stream.concat(settings.deniedVariables().stream(), config.deniedVariables().stream())
                .map(glob -> Pattern.compile(Pattern.quote(glob).replace("*", "\\E.*\\Q")))
                .forEach(denied -> environment.keySet().removeIf(denied.asMatchPredicate()));
        return environment;
    }

    /** Whom to become; null to stay the agent's user. */
    private @Nullable Account account(String user) throws DriverException {
        if (user.isEmpty()) {
            settings.checkAllowed(new Account("", agentUid, agentGid, List.of(agentGid)));
            return null;
        }
        Account account;
        try {
            account = Account.find(user)
                    .orElseThrow(() -> DriverException.permanent("user \"" + user + "\" does not exist on this node"));
        } catch (IOException e) {
            throw DriverException.recoverable("user \"" + user + "\": " + e.getMessage(), e);
        }
        settings.checkAllowed(account);
        return agentUid != 0 && account.uid() == agentUid ? null : account;
    }
}
