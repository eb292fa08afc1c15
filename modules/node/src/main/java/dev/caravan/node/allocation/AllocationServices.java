package dev.caravan.node.allocation;

import static java.util.Objects.requireNonNull;

import dev.caravan.drivers.CommandResult;
import dev.caravan.drivers.DriverException;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Service;
import dev.caravan.model.service.CheckStatus;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.node.consul.ConsulTokens;
import dev.caravan.node.lifecycle.GroupProgress;
import dev.caravan.node.lifecycle.TaskEvents;
import dev.caravan.node.lifecycle.TaskInput;
import dev.caravan.node.lifecycle.TaskProgress;
import dev.caravan.node.service.Checks;
import dev.caravan.node.service.ConsulService;
import dev.caravan.node.service.ConsulServices;
import dev.caravan.node.service.ServicePlan;
import dev.caravan.node.template.TemplateFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The services that an allocation offers now, and their checks. Used in the allocation's mailbox. */
final class AllocationServices implements Checks.Listener {
    private final AllocationRunner owner;

    private final Checks checks;
    private final ConsulServices inConsul;
    private final ConsulTokens tokens;
    private List<ServiceInstance> instances = List.of();

    /** The present run of each task that is up, and an empty name for the group; null if the plan is stale. */
    private @Nullable Map<String, Integer> plannedFor;

    private Map<String, Integer> lastUp = Map.of();
    private Map<String, CheckStatus> statuses;

    /** @param statuses those that an earlier agent last reported */
    AllocationServices(
            AllocationRunner owner, Facilities facilities, ConsulTokens tokens, Map<String, CheckStatus> statuses) {
        this.statuses = statuses;
        this.tokens = tokens;
        this.owner = owner;

        checks = new Checks(facilities.prober(), this);
        inConsul = new ConsulServices(
                owner.id(), facilities.consul().client(), facilities.consul().registrar(), this::exec, this);
    }

    ConsulServices inConsul() {
        return inConsul;
    }

    /** Since when all checks that gate health have passed; null if one does not. */
    @Nullable
    Instant passingSince() {
        Instant own = checks.passingSince();
        Instant ofConsul = inConsul.passingSince();
        return own == null || ofConsul == null ? null : Collections.max(List.of(own, ofConsul));
    }

    List<ServiceInstance> instances() {
        if (statuses.isEmpty()) return instances;
        return instances.stream()
                .map(instance -> instance.withCheckStatus(statuses.get(instance.id())))
                .toList();
    }

    Checks checks() {
        return checks;
    }

    void invalidate() {
        plannedFor = null;
    }

    void follow(GroupProgress progress, Map<String, TaskRunner> tasks) {
        plan(progress, tasks);
        Map<String, CheckStatus> latest = checks.statuses();
        // A service stays as it was until its checks have run again, as after a restart of the agent.
        latest.replaceAll((id, status) -> status == CheckStatus.PENDING ? statuses.getOrDefault(id, status) : status);
        if (latest.equals(statuses)) return;
        statuses = FrozenMap.copyOf(latest);
        owner.notebook().note(new Journal.Entry.Checked(statuses));
    }

    private void plan(GroupProgress progress, Map<String, TaskRunner> tasks) {
        boolean reachable = !owner.hasOwnNetwork() || owner.network().status() != null;
        Map<String, Integer> up = reachable && progress.begun() && !progress.isEnding() ? whatIsUp(progress) : Map.of();
        if (up.equals(plannedFor)) return;
        Allocation allocation = owner.allocation();
        var plan = new ServicePlan(allocation);
        if (up.containsKey("") && !allocation.group().services().isEmpty()) {
            plan.add("", allocation.group().services(), owner.groupEnvironment(), null);
        }
        tasks.forEach((name, task) -> {
            if (!up.containsKey(name)) return;
            List<Service> services = task.setup().task().services();
            if (!services.isEmpty())
                plan.add(
                        name,
                        services,
                        task.setup().environmentSoFar(),
                        task.address().orElse(null));
            if (plannedFor != null && !Objects.equals(plannedFor.get(name), up.get(name))) {
                checks.renewGrace(name);
                inConsul.renewGrace(name);
            }
        });
        if (progress.isRestartingInTurn() && !up.equals(lastUp)) {
            checks.startOver();
            inConsul.setJudged(false);
        }
        lastUp = up;
        plannedFor = up;
        instances = plan.instances();
        checks.follow(plan);
        inConsul.follow(plan, tokens::of);
        // Until a task runs, its launch logs the services in.
        if (up.size() > 1)
            tokens.logInLater(
                    plan.consulServices().stream().map(ConsulService::spec).toList(), this::trouble);
    }

    void close() {
        checks.follow(new ServicePlan(owner.allocation()));
        inConsul.close();
        tokens.stop();
    }

    @Override
    public void changed() {
        owner.post(() -> {});
    }

    @Override
    public void unhealthy(String task, String reason) {
        var restart = new TaskInput.Restart(TaskEvents.restartSignaled(reason), true);
        owner.post(() -> owner.runningTasks().stream()
                .filter(name -> task.isEmpty() || task.equals(name))
                .forEach(name -> owner.feed(name, restart)));
    }

    @Override
    public void trouble(String message) {
        owner.noteOnAll(TaskEvents.waiting("Consul", message));
    }

    /** Called on a script check's thread. */
    private Optional<CommandResult> exec(String task, List<String> command, Duration timeout)
            throws DriverException, InterruptedException {
        TaskRunner runner = requireNonNull(owner.tasks().get(task));
        try {
            return runner.exec(
                    owner.progress().of(task).runs(),
                    runner.setup().environmentSoFar().fill(command),
                    timeout);
        } catch (TemplateFailure | IllegalArgumentException e) {
            throw DriverException.permanent(String.valueOf(e.getMessage()));
        }
    }

    private static Map<String, Integer> whatIsUp(GroupProgress progress) {
        var up = new HashMap<>(Map.of("", 0));
        progress.tasks().forEach((name, task) -> {
            if (task.stage() == TaskProgress.Stage.RUNNING) up.put(name, task.runs());
        });
        return up;
    }
}
