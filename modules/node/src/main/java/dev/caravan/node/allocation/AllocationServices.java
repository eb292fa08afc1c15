package dev.caravan.node.allocation;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Service;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.node.lifecycle.GroupProgress;
import dev.caravan.node.lifecycle.TaskEvents;
import dev.caravan.node.lifecycle.TaskInput;
import dev.caravan.node.lifecycle.TaskProgress;
import dev.caravan.node.service.Checks;
import dev.caravan.node.service.ServicePlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The services that an allocation offers now, and their checks. Used in the allocation's mailbox. */
final class AllocationServices implements Checks.Listener {
    private final AllocationRunner owner;

    private final Checks checks;
    private List<ServiceInstance> instances = List.of();

    /** The present run of each task that is up, and an empty name for the group; null if the plan is stale. */
    private @Nullable Map<String, Integer> plannedFor;

    AllocationServices(AllocationRunner owner, Facilities facilities) {
        this.owner = owner;

        checks = new Checks(facilities.prober(), this);
    }

    List<ServiceInstance> instances() {
        return instances;
    }

    Checks checks() {
        return checks;
    }

    void invalidate() {
        plannedFor = null;
    }

    void follow(GroupProgress progress, Map<String, TaskRunner> tasks) {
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
            if (plannedFor != null && !Objects.equals(plannedFor.get(name), up.get(name))) checks.renewGrace(name);
        });
        plannedFor = up;
        instances = plan.instances();
        checks.follow(plan);
    }

    void close() {
        checks.follow(new ServicePlan(owner.allocation()));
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

    private static Map<String, Integer> whatIsUp(GroupProgress progress) {
        var up = new HashMap<>(Map.of("", 0));
        progress.tasks().forEach((name, task) -> {
            if (task.stage() == TaskProgress.Stage.RUNNING) up.put(name, task.runs());
        });
        return up;
    }
}
