package dev.caravan.drivers.exec;

import dev.caravan.drivers.CapabilityRequest;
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
import dev.caravan.linux.Capabilities;
import dev.caravan.linux.Cgroup;
import dev.caravan.linux.Descriptor;
import dev.caravan.linux.Launch;
import dev.caravan.linux.Sandbox;
import dev.caravan.linux.SandboxPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Has the supervisor run a task in a {@link Sandbox} and a cgroup, as an unprivileged user. */
final class SandboxDriver implements Driver {
    private static final String USUAL_USER = "nobody";

    private final String name;
    private final Program program;
    private final ExecSettings settings;
    private final DriverContext context;
    private final Processes processes;

    SandboxDriver(String name, Program program, ExecSettings settings, DriverContext context) {
        this.name = name;
        this.program = program;
        this.settings = settings;
        this.context = context;
        processes = new Processes(context, this::enter);
    }

    @Override
    public Fingerprint fingerprint() {
        return obstacle().map(Fingerprint::undetected).orElseGet(program::fingerprint);
    }

    @Override
    public boolean isolatesFiles() {
        return true;
    }

    @Override
    public void validate(Map<String, Object> config) throws DriverException {
        ExecConfig.read(name, config, program, settings);
    }

    @Override
    public RunningTask start(TaskLaunch task) throws DriverException {
        Optional<String> obstacle = obstacle();
        if (obstacle.isPresent())
            throw DriverException.permanent(name + " cannot work on this node: " + obstacle.get());
        ExecConfig config = ExecConfig.read(name, task.config(), program, settings);
        try (Sandbox sandbox = Sandbox.create(plan(task, config))) {
            return processes.start(task, true, cgroups -> launch(task, config, config.command(), sandbox, cgroups));
        } catch (IOException e) {
            throw Processes.launchFailure(e);
        }
    }

    @Override
    public Optional<RunningTask> recover(String id) throws DriverException, InterruptedException {
        return processes.recover(id);
    }

    private Optional<String> obstacle() {
        return Sandbox.obstacle()
                .or(() -> context.cgroups() == null ? Optional.of("the agent cannot make cgroups") : Optional.empty());
    }

    private SandboxPlan plan(TaskLaunch task, ExecConfig config) throws DriverException {
        List<SandboxPlan.Copy> copies = TaskView.copies(context.chrootEnv(), program.folders());
        TaskNetwork.Shared network = task.network().shared();
        return new SandboxPlan(
                task.taskFolder(),
                copies,
                TaskView.files(task, copies),
                TaskView.shares(task),
                network == null ? null : network.namespace(),
                config.ownPids(),
                config.ownIpc(),
                settings.noPivotRoot());
    }

    private RunningCommand enter(TaskLaunch task, int pid, Command command) throws DriverException, IOException {
        ExecConfig config = ExecConfig.read(name, task.config(), program, settings);
        List<Path> cgroup = processes.cgroupOf(task);
        try (Sandbox sandbox = Sandbox.around(pid);
                Descriptor terminals = sandbox.root().terminalSource()) {
            // Had the task ended just now, its ID could be that of a process of the host.
            if (cgroup.isEmpty() || !new Cgroup(cgroup).pids().contains(pid))
                throw DriverException.permanent("the task has ended");
            Launch launch = launch(task, config, command.arguments(), sandbox, cgroup);
            return ProcessCommand.start(context.supervisor(), launch, command, terminals.path());
        }
    }

    private Launch launch(TaskLaunch task, ExecConfig config, List<String> command, Sandbox sandbox, List<Path> cgroup)
            throws DriverException {
        Account account = settings.users().find(task.user().isEmpty() ? USUAL_USER : task.user());
        Capabilities granted = config.capabilities().grant(CapabilityRequest.USUAL, settings.allowedCapabilities());
        Map<String, String> environment = environment(task, account);
        Path file = TaskView.program(command.getFirst(), sandbox.root(), task, environment.getOrDefault("PATH", ""));
        return new Launch(
                file,
                Stream.concat(Stream.of(file.toString()), command.stream().skip(1))
                        .toList(),
                environment,
                config.workDir(),
                account,
                cgroup,
                0,
                sandbox.isolation(granted.within(Capabilities.held())));
    }

    private static Map<String, String> environment(TaskLaunch task, Account account) {
        var environment = new HashMap<>(task.inheritedEnvironment());
        // These describe the agent, and would mislead the task.
        environment.keySet().removeAll(Set.of("TMPDIR", "PWD", "OLDPWD"));
        environment.putAll(Map.of("USER", account.name(), "LOGNAME", account.name(), "HOME", account.home()));
        environment.putAll(task.environment());
        return environment;
    }
}
