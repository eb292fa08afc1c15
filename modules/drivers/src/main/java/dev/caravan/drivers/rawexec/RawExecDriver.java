package dev.caravan.drivers.rawexec;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Fingerprint;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.drivers.process.ProcessCommand;
import dev.caravan.drivers.process.Processes;
import dev.caravan.linux.Account;
import dev.caravan.linux.Isolation;
import dev.caravan.linux.Launch;
import dev.caravan.model.Glob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has the supervisor run a task's command on the host, in a cgroup of its own where the agent may make one. */
final class RawExecDriver implements Driver {
    private static final Path TERMINAL_SOURCE = Path.of("/dev/ptmx");

    private final RawExecSettings settings;
    private final Processes processes;
    private final int agentUid = Account.currentUid();
    private final int agentGid = Account.currentGid();

    RawExecDriver(RawExecSettings settings, DriverContext context) {
        this.settings = settings;
        processes = new Processes(context, (task, _, command) -> enter(task, command));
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
    public RunningTask start(TaskLaunch task) throws DriverException {
        if (!settings.enabled()) throw DriverException.permanent("raw_exec is disabled on this node");
        if (!task.mounts().isEmpty()) throw DriverException.permanent("raw_exec cannot mount volumes; exec can");
        RawExecConfig config = RawExecConfig.read(task.config());
        List<String> command = Stream.concat(Stream.of(config.command()), config.args().stream())
                .toList();
        boolean inCgroup = !settings.noCgroups() && config.cgroupOverrides().isEmpty();
        return processes.start(task, inCgroup, cgroups -> launch(task, command, cgroups));
    }

    @Override
    public Optional<RunningTask> recover(String id) throws DriverException, InterruptedException {
        return processes.recover(id);
    }

    private RunningCommand enter(TaskLaunch task, Command command) throws DriverException, IOException {
        Launch launch = launch(task, command.arguments(), processes.cgroupOf(task));
        return ProcessCommand.start(processes.context().supervisor(), launch, command, TERMINAL_SOURCE);
    }

    /** How to run a command, the task's own or another, in the task's surroundings. */
    private Launch launch(TaskLaunch task, List<String> command, List<Path> ownCgroup) throws DriverException {
        RawExecConfig config = RawExecConfig.read(task.config());
        Path folder = config.workDir().isEmpty() ? task.taskFolder() : Path.of(config.workDir());
        if (!Files.isDirectory(folder)) throw DriverException.permanent("work_dir " + folder + " is not a folder");
        Path program = Programs.find(command.getFirst(), task.taskFolder(), System.getenv("PATH"));
        TaskNetwork.Shared network = task.network().shared();
        return new Launch(
                program,
                Stream.concat(Stream.of(program.toString()), command.stream().skip(1))
                        .toList(),
                environment(task, config),
                folder,
                account(task.user()),
                ownCgroup.isEmpty() ? config.cgroupOverrides() : ownCgroup,
                config.oomScoreAdjustment(),
                network == null ? Isolation.NONE : new Isolation(List.of(network.namespace()), null, null));
    }

    private Map<String, String> environment(TaskLaunch task, RawExecConfig config) {
        var environment = new HashMap<>(task.inheritedEnvironment());
        environment.putAll(task.environment());
        environment
                .keySet()
                .removeIf(name -> Glob.matchesAny(settings.deniedVariables(), name)
                        || Glob.matchesAny(config.deniedVariables(), name));
        return environment;
    }

    /** Whom to become; null to stay the agent's user. */
    private @Nullable Account account(String user) throws DriverException {
        if (user.isEmpty()) {
            settings.users().checkAllowed(new Account("", agentUid, agentGid, List.of(agentGid), ""));
            return null;
        }
        Account account = settings.users().find(user);
        return agentUid != 0 && account.uid() == agentUid ? null : account;
    }
}
