package dev.caravan.node.allocation;

import static java.util.Objects.requireNonNull;

import dev.caravan.drivers.DriverException;
import dev.caravan.linux.Signal;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.job.ChangeMode;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Template;
import dev.caravan.model.job.Vault;
import dev.caravan.node.lifecycle.TaskEvents;
import dev.caravan.node.lifecycle.TaskInput;
import dev.caravan.node.lifecycle.TaskProgress;
import dev.caravan.node.template.TaskTemplates;
import dev.caravan.node.template.TemplateFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Does to a task what its templates' and tokens' {@code change_mode}s ask for.
 *
 * <p>A run that was launched after a file changed has the new file, and is left alone. One that was being launched
 * meanwhile gets the change once it runs.
 */
final class ChangeModes implements TaskTemplates.Listener {
    private static final Duration LEASE_PATIENCE = Duration.ofSeconds(30);
    private static final Duration LOOK_EVERY = Duration.ofMillis(20);

    private record Change(List<Template> templates, List<NewToken> tokens, Instant writtenAt) {}

    /** @param of what events call the token's owner */
    private record NewToken(String of, String changeMode, String changeSignal) {}

    private final String task;
    private final AllocationRunner owner;
    private final TaskRunner runner;
    private final List<Change> pending = new ArrayList<>();
    private volatile Instant launchedAt = Instant.EPOCH;

    ChangeModes(String task, AllocationRunner owner, TaskRunner runner) {
        this.task = task;
        this.owner = owner;
        this.runner = runner;
    }

    TaskEvent eventOf(TemplateFailure failure) {
        return TaskEvents.fatal("Template failed: " + runner.setup().messageOf(failure));
    }

    /** A run is about to read the files. */
    void noteLaunch() {
        launchedAt = Instant.now();
    }

    @Override
    public void missing(Set<String> descriptions) {
        owner.post(
                task,
                new TaskInput.Note(TaskEvents.waiting(
                        "Template", runner.setup().redact("Missing: " + String.join(", ", descriptions)))));
    }

    @Override
    public void changed(List<Template> templates, Instant writtenAt) {
        owner.post(() -> pending.add(new Change(templates, List.of(), writtenAt)));
    }

    /** The task has been given a new token. */
    void renewed(Identity identity) {
        var token = new NewToken("Identity[" + identity.name() + "]", identity.changeMode(), identity.changeSignal());
        note(token, Instant.now());
    }

    /** The task has logged in to Vault again. Its templates get their new leases first, so that one restart brings both. */
    void replaced(Vault vault) {
        Instant writtenAt = Instant.now();
        Thread.ofVirtual().name("vault-change").start(() -> {
            while (!runner.setup().templatesAreCurrent() && Instant.now().isBefore(writtenAt.plus(LEASE_PATIENCE)))
                LockSupport.parkNanos(LOOK_EVERY.toNanos());
            note(new NewToken("Vault", vault.changeMode(), vault.changeSignal()), writtenAt);
        });
    }

    private void note(NewToken token, Instant writtenAt) {
        owner.post(() -> pending.add(new Change(List.of(), List.of(token), writtenAt)));
    }

    @Override
    public void rendered(Map<String, String> digests) {
        owner.post(() -> owner.notebook().note(new Journal.Entry.Rendered(task, digests)));
    }

    @Override
    public void failed(TemplateFailure failure) {
        owner.post(task, new TaskInput.Stop(eventOf(failure), true));
    }

    /** Acts on the changes that the present run has not seen. Called in the allocation's mailbox. */
    void apply(TaskProgress progress) {
        if (pending.isEmpty() || progress.stage() == TaskProgress.Stage.LAUNCHING) return;
        List<Change> unseen = pending.stream()
                .filter(change -> change.writtenAt().isAfter(launchedAt))
                .toList();
        pending.clear();
        if (progress.stage() != TaskProgress.Stage.RUNNING) return;
        for (NewToken token : unseen.stream()
                .flatMap(change -> change.tokens().stream())
                .distinct()
                .toList()) {
            String reason = token.of() + ": new token acquired";
            if (token.changeMode().equals("signal")) signal(token.changeSignal(), token.of(), reason);
            if (token.changeMode().equals("restart")) {
                owner.feed(task, new TaskInput.Restart(TaskEvents.restartSignaled(reason), false));
                return;
            }
        }
        List<Template> changed = unseen.stream()
                .flatMap(change -> change.templates().stream())
                .distinct()
                .toList();
        if (changed.stream()
                .anyMatch(template -> template.changeModeKind() == ChangeMode.RESTART && !template.restartsInTurn())) {
            owner.feed(task, TaskInput.Restart.FOR_TEMPLATE);
            return;
        }
        changed.stream()
                .filter(Template::restartsInTurn)
                .mapToInt(template -> requireNonNull(template.changeMaxParallel()))
                .min()
                .ifPresent(maxParallel -> owner.restartInTurn(task, maxParallel));
        changed.stream()
                .filter(template -> template.changeModeKind() == ChangeMode.SIGNAL)
                .map(Template::changeSignal)
                .distinct()
                .forEach(name -> signal(name, "Template", "Template re-rendered"));
        for (Template template : changed) {
            Template.ChangeScript script = template.changeScript();
            if (template.changeModeKind() == ChangeMode.SCRIPT && script != null) {
                Thread.ofVirtual().name("change-script").start(() -> run(script, progress.runs()));
            }
        }
    }

    private void signal(String name, String sender, String reason) {
        try {
            Signal signal = Signal.named(name).orElseThrow(() -> DriverException.permanent("there is no such signal"));
            runner.signal(signal);
            owner.feed(task, new TaskInput.Note(TaskEvents.signaling(signal, reason)));
        } catch (DriverException e) {
            owner.feed(
                    task,
                    new TaskInput.Stop(
                            TaskEvents.fatal(sender + " failed to send " + name + ": " + e.getMessage()), true));
        }
    }

    private void run(Template.ChangeScript script, int run) {
        List<String> command = Stream.concat(Stream.of(script.command()), script.args().stream())
                .toList();
        try {
            runner.exec(run, runner.setup().environmentSoFar().fill(command), script.timeout())
                    .ifPresent(result -> report(script, "exited with " + result.exitCode(), result.exitCode() != 0));
        } catch (DriverException | TemplateFailure | IllegalArgumentException e) {
            report(script, "did not finish: " + e.getMessage(), true);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void report(Template.ChangeScript script, String outcome, boolean failed) {
        owner.post(
                task,
                new TaskInput.Note(
                        TaskEvents.hook("Template's change script " + script.command() + " " + outcome, failed)));
        if (failed && script.failOnError()) {
            owner.post(
                    task, new TaskInput.Stop(TaskEvents.fatal("Template script failed, task is being killed"), false));
        }
    }
}
