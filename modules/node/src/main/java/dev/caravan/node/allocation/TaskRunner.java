package dev.caravan.node.allocation;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.CommandResult;
import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskAddress;
import dev.caravan.drivers.TaskExit;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskUsage;
import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.vault.VaultException;
import dev.caravan.linux.Signal;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.node.artifact.ArtifactException;
import dev.caravan.node.consul.TaskConsul;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.identity.TaskIdentities;
import dev.caravan.node.identity.TaskSocket;
import dev.caravan.node.lifecycle.TaskEffect;
import dev.caravan.node.lifecycle.TaskEvents;
import dev.caravan.node.lifecycle.TaskInput;
import dev.caravan.node.lifecycle.TaskProgress;
import dev.caravan.node.secret.SecretFailure;
import dev.caravan.node.template.TemplateFailure;
import dev.caravan.node.vault.TaskToken;
import dev.caravan.node.vault.TaskVault;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the effects of one task's life cycle with its driver, and tells its allocation what came of them.
 *
 * <p>Its methods are called in the allocation's mailbox. Whatever may take long runs on a thread of its own.
 */
final class TaskRunner {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);

    private interface DriverCall {
        void on(RunningTask task) throws DriverException;
    }

    private final String name;
    private final AllocationRunner owner;
    private final Facilities facilities;
    private final TaskSetup setup;
    private final ChangeModes changeModes;
    private final TaskIdentities identities;
    private final TaskSocket socket;
    private final TaskConsul consul;
    private final @Nullable TaskToken vaultToken;
    private volatile @Nullable RunningTask running;

    /** The launch that is still waiting for secrets, artifacts or templates, and so may be interrupted. */
    private @Nullable Thread preparing;

    TaskRunner(String name, AllocationRunner owner, Facilities facilities) {
        this.name = name;
        this.owner = owner;
        this.facilities = facilities;
        changeModes = new ChangeModes(name, owner, this);
        AllocFolder folder = facilities.folderOf(owner.id());
        identities = new TaskIdentities(
                owner.allocation().group().task(name).orElseThrow(), folder, owner.wallet(), changeModes::renewed);
        socket = new TaskSocket(folder.secrets(name), facilities.taskApi());
        TaskVault vault = new VaultHolder(name, owner, changeModes).open(facilities);
        vaultToken = vault == null ? null : vault.token();
        consul = new TaskConsul(name, owner::allocation, owner.consul());
        setup = new TaskSetup(name, owner::allocation, owner.network(), identities, consul, vault, facilities);
    }

    TaskSetup setup() {
        return setup;
    }

    ChangeModes changeModes() {
        return changeModes;
    }

    void carryOut(TaskEffect effect, int run) {
        switch (effect) {
            case LAUNCH -> launch(run);
            case ABORT_LAUNCH -> abortPreparation();
            case INTERRUPT ->
                call(task ->
                        task.interrupt(Signal.named(setup.task().killSignal()).orElse(null)));
            case KILL -> call(RunningTask::kill);
            case RELEASE -> {
                call(RunningTask::destroy);
                running = null;
            }
            case FINISH -> {
                abortPreparation();
                setup.stopTemplates();
                withdrawAccess();
            }
        }
    }

    /** Takes the task back after the agent restarted. Returns what has become of it meanwhile, if anything. */
    Optional<TaskInput> recover(TaskProgress progress, boolean rebooted) throws InterruptedException {
        boolean launching = progress.stage() == TaskProgress.Stage.LAUNCHING;
        Optional<RunningTask> found = progress.runs() == 0 ? Optional.empty() : find(progress.runs());
        if (!(launching || progress.stage().hasProcess()) || rebooted) {
            found.ifPresent(RunningTask::destroy);
            return Optional.empty();
        }
        if (found.isEmpty()) {
            if (!launching)
                return Optional.of(new TaskInput.Exited(TaskExit.unknown("the driver has no record of the task")));
            if (progress.goal() == TaskProgress.Goal.STOP) return Optional.of(new TaskInput.Lost());
            launch(progress.runs());
            return Optional.empty();
        }
        adopt(found.get());
        identities.resume();
        if (vaultToken != null) vaultToken.resume();
        socket.open();
        consul.resume();
        Map<String, String> digests = owner.notebook().digests(name);
        prepareInBackground(() -> resumeTemplates(digests));
        return launching ? Optional.of(new TaskInput.Started()) : Optional.empty();
    }

    void signal(Signal signal) throws DriverException {
        RunningTask task = running;
        if (task != null) task.signal(signal);
    }

    /** Blocks, so call it outside the mailbox. Nothing if the task does not run. */
    Optional<CommandResult> exec(int run, List<String> command, Duration timeout)
            throws DriverException, TemplateFailure, InterruptedException {
        RunningTask task = running;
        return task == null ? Optional.empty() : Optional.of(task.exec(setup.launch(run), command, timeout));
    }

    /** As {@link #exec}, for a command that a user is attached to. */
    Optional<RunningCommand> enter(int run, Command command)
            throws DriverException, TemplateFailure, InterruptedException {
        RunningTask task = running;
        return task == null ? Optional.empty() : Optional.of(task.enter(setup.launch(run), command));
    }

    /** The address that its driver gave the present run. */
    Optional<TaskAddress> address() {
        return Optional.ofNullable(running).flatMap(RunningTask::address);
    }

    /** The end of the present run, if there is one. */
    Optional<Future<TaskExit>> exit() {
        return Optional.ofNullable(running).map(RunningTask::exit);
    }

    /** May be called on any thread. */
    Optional<TaskUsage> usage() {
        RunningTask task = running;
        try {
            return task == null ? Optional.empty() : Optional.of(task.usage());
        } catch (DriverException e) {
            LOG.debug("cannot measure task {}: {}", name, e.getMessage());
            return Optional.empty();
        }
    }

    /** Stops watching for the task, and leaves it running. */
    void close() {
        abortPreparation();
        setup.close();
        withdrawAccess();
    }

    private void withdrawAccess() {
        identities.stop();
        if (vaultToken != null) vaultToken.stop();
        socket.close();
    }

    private Optional<RunningTask> find(int run) throws InterruptedException {
        try {
            return driver().recover(setup.runId(run));
        } catch (DriverException e) {
            LOG.warn("cannot take back task {} of allocation {}: {}", name, owner.id(), e.getMessage());
            return Optional.empty();
        }
    }

    private void launch(int run) {
        boolean afresh = run > 1 && setup.task().restartPolicy().renderTemplates();
        if (afresh) setup.stopTemplates();
        Map<String, String> digests = afresh ? Map.of() : owner.notebook().digests(name);
        boolean download =
                !setup.task().artifacts().isEmpty() && !owner.notebook().hasArtifacts(name);
        prepareInBackground(() -> {
            try {
                RunningTask task = start(run, digests, download);
                owner.post(() -> {
                    adopt(task);
                    owner.feed(name, new TaskInput.Started());
                });
            } catch (LaunchFailure failure) {
                owner.post(name, failure.input);
            }
        });
    }

    private RunningTask start(int run, Map<String, String> digests, boolean download) throws LaunchFailure {
        try {
            List<String> obstacles = Obstacles.of(owner.allocation().group(), setup.task(), facilities.config());
            if (!obstacles.isEmpty())
                throw new LaunchFailure(TaskEvents.setupFailure(String.join("; ", obstacles)), false);
            owner.prepareFolder();
            prepareNetwork();
            if (run == 1) setup.writePayload();
            socket.open();
            awaitIdentities();
            awaitConsul(run);
            awaitVaultToken();
            awaitSecrets();
            if (download) fetchArtifacts();
            setup.awaitTemplates(digests, changeModes);
            driver().prepare(validated(run), this::noteProgress);
            endPreparation();
            changeModes.noteLaunch();
            return driver().start(validated(run));
        } catch (TemplateFailure e) {
            throw new LaunchFailure(changeModes.eventOf(e), false);
        } catch (SecretFailure e) {
            throw new LaunchFailure(TaskEvents.setupFailure(setup.messageOf(e)), false);
        } catch (DriverException e) {
            throw new LaunchFailure(TaskEvents.driverFailure(setup.messageOf(e)), e.isRecoverable());
        } catch (IOException e) {
            throw new LaunchFailure(
                    TaskEvents.setupFailure("cannot prepare the task's folder: " + e.getMessage()), false);
        } catch (InterruptedException _) {
            throw new LaunchFailure(TaskEvents.setupFailure("the launch was given up"), true);
        } catch (RuntimeException e) {
            LOG.error("cannot launch task {} of allocation {}", name, owner.id(), e);
            throw new LaunchFailure(TaskEvents.setupFailure(e.toString()), false);
        }
    }

    private void prepareNetwork() throws LaunchFailure, DriverException, InterruptedException {
        try {
            owner.prepareNetwork(setup.origin());
        } catch (IOException e) {
            throw new LaunchFailure(TaskEvents.setupFailure("failed to set up the network: " + e.getMessage()), false);
        }
    }

    private void awaitIdentities() throws LaunchFailure, InterruptedException {
        try {
            identities.await();
        } catch (IOException e) {
            throw new LaunchFailure(
                    TaskEvents.setupFailure("cannot give the task its identity: " + e.getMessage()), true);
        }
    }

    private void awaitVaultToken() throws LaunchFailure, InterruptedException {
        try {
            if (vaultToken != null) vaultToken.await();
        } catch (VaultException | IOException e) {
            throw new LaunchFailure(TaskEvents.fatal("Vault: failed to derive vault token: " + e.getMessage()), false);
        }
    }

    private void awaitConsul(int run) throws LaunchFailure, InterruptedException {
        try {
            consul.prepare(run > 1, why -> owner.post(name, new TaskInput.Note(TaskEvents.waiting("Consul", why))));
        } catch (IOException e) {
            throw new LaunchFailure(
                    TaskEvents.setupFailure("cannot connect the task to Consul: " + e.getMessage()), true);
        }
    }

    private void noteProgress(String message) {
        owner.post(name, new TaskInput.Note(TaskEvents.driverMessage(setup.redact(message))));
    }

    private TaskLaunch validated(int run) throws TemplateFailure, LaunchFailure {
        try {
            TaskLaunch launch = setup.launch(run);
            driver().validate(launch.config());
            return launch;
        } catch (DriverException | IllegalArgumentException e) {
            throw new LaunchFailure(TaskEvents.invalid(setup.messageOf(e)), false);
        }
    }

    private void fetchArtifacts() throws LaunchFailure, InterruptedException {
        owner.post(name, new TaskInput.Note(TaskEvents.downloading()));
        try {
            setup.fetchArtifacts();
        } catch (ArtifactException e) {
            throw new LaunchFailure(TaskEvents.downloadFailure(setup.messageOf(e)), e.isRecoverable());
        }
        owner.post(() -> owner.notebook().note(new Journal.Entry.Fetched(name)));
    }

    private void awaitSecrets() throws SecretFailure, InterruptedException {
        setup.awaitSecrets(what -> noteSecret("Missing: " + what));
    }

    /** A task that runs has its secrets already, and is not stopped for want of them. */
    private void regainSecrets() throws InterruptedException {
        for (int failures = 1; ; failures++) {
            try {
                awaitSecrets();
                return;
            } catch (SecretFailure e) {
                if (failures == 1) noteSecret(setup.messageOf(e));
                Thread.sleep(Retry.FOREVER.pauseAfter(failures));
            }
        }
    }

    private void noteSecret(String message) {
        owner.post(name, new TaskInput.Note(TaskEvents.waiting("Secret", message)));
    }

    private void resumeTemplates(Map<String, String> digests) {
        try {
            regainSecrets();
            setup.awaitTemplates(digests, changeModes);
            owner.post(owner::replanServices);
        } catch (TemplateFailure | InterruptedException _) {
            // A template that fails stops the task by itself.
        }
    }

    private synchronized void prepareInBackground(Runnable work) {
        abortPreparation();
        preparing = Thread.ofVirtual().name("launch").start(work);
    }

    private synchronized void endPreparation() throws InterruptedException {
        preparing = null;
        if (Thread.interrupted()) throw new InterruptedException();
    }

    private synchronized void abortPreparation() {
        if (preparing != null) preparing.interrupt();
        preparing = null;
    }

    private void adopt(RunningTask task) {
        running = task;
        var _ = task.exit()
                .exceptionally(failure -> TaskExit.unknown(failure.toString()))
                .thenAccept(exit -> owner.post(name, new TaskInput.Exited(exit)));
    }

    private Driver driver() throws DriverException {
        Driver driver = facilities.drivers().get(setup.task().driver());
        if (driver == null)
            throw DriverException.permanent(
                    "this node has no driver \"" + setup.task().driver() + "\"");
        return driver;
    }

    private void call(DriverCall call) {
        RunningTask task = running;
        try {
            if (task != null) call.on(task);
        } catch (DriverException e) {
            LOG.warn("task {} of allocation {}: {}", name, owner.id(), e.getMessage());
        }
    }

    private static final class LaunchFailure extends Exception {
        final transient TaskInput input;

        LaunchFailure(TaskEvent event, boolean recoverable) {
            super(event.displayMessage());
            input = new TaskInput.LaunchFailed(event, recoverable);
        }
    }
}
