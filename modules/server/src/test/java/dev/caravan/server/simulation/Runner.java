package dev.caravan.server.simulation;

import dev.caravan.drivers.TaskExit;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Disconnect;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.node.lifecycle.GroupMachine;
import dev.caravan.node.lifecycle.GroupMachine.Wish;
import dev.caravan.node.lifecycle.GroupProgress;
import dev.caravan.node.lifecycle.HealthRules;
import dev.caravan.node.lifecycle.PacedRestart;
import dev.caravan.node.lifecycle.Role;
import dev.caravan.node.lifecycle.RunLimit;
import dev.caravan.node.lifecycle.TaskEvents;
import dev.caravan.node.lifecycle.TaskInput;
import dev.caravan.node.lifecycle.TaskProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * One allocation on a {@link WorkingNode}. The node's own {@link GroupMachine} and {@link HealthRules} decide, and the
 * processes are made up. A task's command says how it behaves: "crash" fails after a second, "hang" passes no check and
 * ignores its stop signal, and hooks and batch work are soon done.
 */
final class Runner {
    private static final Duration MAX_KILL_TIMEOUT = Duration.ofSeconds(30);

    private record Process(Instant exitsAt, int code) {}

    Allocation allocation;
    GroupProgress progress;
    Wish wish = Wish.RUN;
    boolean cleared;

    private final Map<String, Process> processes = new TreeMap<>();
    private final Set<String> doneSinceBoot = new HashSet<>();
    private final List<GroupMachine.Effect> effects = new ArrayList<>();
    private Instant judgedSince;
    private Instant disconnectedSince;
    private Instant wakeAt = Instant.MIN;
    private AllocReport reported;
    private boolean templateChanged;

    Runner(Allocation allocation, Instant now) {
        this.allocation = allocation;
        progress = GroupProgress.received(allocation.group(), now);
        judgedSince = now;
    }

    boolean hasProcess() {
        return !processes.isEmpty();
    }

    void update(Allocation latest, boolean mayStart, Instant now) {
        if (!Objects.equals(latest.deploymentId(), allocation.deploymentId())) judgedSince = now;
        if (latest.isUnknown() || (progress.hasEnded() && !latest.clientStatus().hasEnded())) reported = null;
        allocation = latest;
        if (!latest.isLive()) raise(latest.intent().noShutdownDelay() ? Wish.HURRY : Wish.STOP);
        cleared |= mayStart;
        wake();
    }

    void raise(Wish harsher) {
        if (harsher.compareTo(wish) > 0) wish = harsher;
        wake();
    }

    void wake() {
        wakeAt = Instant.MIN;
    }

    /** {@code since} is null once the node has a server again. */
    void disconnected(Instant since) {
        disconnectedSince = since;
        if (since == null && !progress.hasEnded()) reported = null;
        wake();
    }

    void crash() {
        processes.replaceAll((_, _) -> new Process(Instant.MIN, 1));
        wake();
    }

    void changeTemplate() {
        templateChanged = !isBatch();
        wake();
    }

    /** The agent starts anew, and knows only what it stored. */
    void recover(boolean rebooted, Instant now) {
        wish = allocation.isLive() ? Wish.RUN : Wish.STOP;
        cleared = progress.begun() && !rebooted;
        judgedSince = now;
        reported = null;
        wake();
        if (!rebooted) return;
        processes.clear();
        doneSinceBoot.clear();
        progress = machine(now).afterReboot(progress, effects);
    }

    /** Does what is due, and returns a report if there is news. */
    Optional<AllocReport> run(Instant now) {
        if (now.isBefore(wakeAt)) return Optional.empty();
        stopIfCutOff(now);
        GroupMachine machine = machine(now);
        for (String task : List.copyOf(processes.keySet())) {
            if (processes.get(task).exitsAt().isAfter(now)) continue;
            var exit = new TaskExit(processes.remove(task).code(), 0, false, "");
            if (exit.succeeded()) doneSinceBoot.add(task);
            progress = machine.feed(progress, task, new TaskInput.Exited(exit), effects);
        }
        TaskGroup group = allocation.group();
        Instant passingSince = hangs(group) ? null : judgedSince;
        Optional<RunLimit> limit = RunLimit.of(group, Instant.EPOCH);
        settle(machine);
        limit.ifPresent(found -> progress = found.enforce(machine, progress, effects));
        restartInTurn(machine, passingSince);
        settle(machine);
        Optional<HealthRules> rules = wish == Wish.RUN ? HealthRules.of(allocation, judgedSince) : Optional.empty();
        rules.ifPresent(found -> progress = found.judge(group, progress, passingSince, now));
        wakeAt = cutOffAt();
        machine.deadlines(progress).forEach(this::wakeBy);
        limit.ifPresent(found -> found.deadlines(progress).forEach(this::wakeBy));
        Optional.ofNullable(progress.pacedRestart())
                .map(paced -> paced.healthyAt(group, progress, passingSince))
                .ifPresent(this::wakeBy);
        rules.ifPresent(found -> found.deadlines(group, progress, passingSince).forEach(this::wakeBy));
        processes.values().forEach(process -> wakeBy(process.exitsAt()));

        AllocReport report = progress.report(services(), null);
        if (report.equals(reported)) return Optional.empty();
        reported = report;
        return Optional.of(report);
    }

    private void settle(GroupMachine machine) {
        for (progress = machine.settle(progress, effects);
                !effects.isEmpty();
                progress = machine.settle(progress, effects)) carryOut(effects.removeFirst(), machine);
    }

    private void restartInTurn(GroupMachine machine, Instant passingSince) {
        if (templateChanged && progress.of("t").stage() == TaskProgress.Stage.RUNNING)
            progress = PacedRestart.ask(progress, "t", LimitInvariants.CHANGE_MAX_PARALLEL, machine.now());
        templateChanged = false;
        PacedRestart paced = progress.pacedRestart();
        if (paced != null)
            progress = paced.step(machine, progress, allocation.intent().restartTurn(), passingSince, effects);
    }

    static boolean hangs(TaskGroup group) {
        return group.tasks().stream().anyMatch(task -> does(task, "hang"));
    }

    private void wakeBy(Instant time) {
        if (time.isBefore(wakeAt)) wakeAt = time;
    }

    private GroupMachine machine(Instant now) {
        return new GroupMachine(allocation.group(), isBatch(), wish, cleared, MAX_KILL_TIMEOUT, now, 0);
    }

    private boolean isBatch() {
        return allocation.job().jobType().isBatch();
    }

    private void carryOut(GroupMachine.Effect effect, GroupMachine machine) {
        Task task = allocation.group().task(effect.task()).orElseThrow();
        switch (effect.kind()) {
            case LAUNCH -> {
                launch(task, machine.now());
                progress = machine.feed(progress, task.name(), new TaskInput.Started(), effects);
            }
            case INTERRUPT -> {
                if (!does(task, "hang")) processes.replace(task.name(), new Process(machine.now(), 130));
            }
            case KILL -> processes.replace(task.name(), new Process(machine.now(), 137));
            case ABORT_LAUNCH, RELEASE, FINISH -> {}
        }
    }

    private void launch(Task task, Instant now) {
        Expect.that(!processes.containsKey(task.name()), "no task runs twice at once", allocation);
        Role role = Role.of(task);
        for (Task other : allocation.group().tasks()) {
            if (role == Role.MAIN && Role.of(other) == Role.PRESTART)
                Expect.that(doneSinceBoot.contains(other.name()), "prestart tasks run first, in each boot", allocation);
        }
        Process process = new Process(Instant.MAX, 0);
        if (does(task, "crash")) process = new Process(now.plusSeconds(1), 1);
        else if (role == Role.PRESTART || role == Role.POSTSTOP) process = new Process(now.plusSeconds(1), 0);
        else if (role == Role.MAIN && isBatch() && !does(task, "hang")) process = new Process(now.plusSeconds(4), 0);
        processes.put(task.name(), process);
    }

    private static boolean does(Task task, String behaviour) {
        return behaviour.equals(task.config().get("command"));
    }

    /** They stay in the reports for as long as a process does, as if the node were slow to withdraw them. */
    private List<ServiceInstance> services() {
        return hasProcess() ? SimulatedNode.services(allocation) : List.of();
    }

    private Instant cutOffAt() {
        Disconnect rules = allocation.group().disconnect();
        Duration limit = rules == null ? null : rules.stopOnClientAfter();
        return disconnectedSince == null || limit == null || wish != Wish.RUN
                ? Instant.MAX
                : disconnectedSince.plus(limit);
    }

    private void stopIfCutOff(Instant now) {
        if (cutOffAt().isAfter(now)) return;
        var note = new TaskInput.Note(TaskEvents.disconnected(isBatch()));
        for (String task : processes.keySet()) progress = machine(now).feed(progress, task, note, effects);
        wish = Wish.STOP;
    }
}
