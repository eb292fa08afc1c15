package dev.caravan.model.admission;

import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The identities that the servers' configuration gives to services and tasks which use Consul and bring none.
 *
 * @param ofServices null to give none, as is {@code ofTasks}
 */
public record ConsulIdentities(
        @Nullable Identity ofServices, @Nullable Identity ofTasks) {
    public static final ConsulIdentities NONE = new ConsulIdentities(null, null);

    /** The name of the identity that a task logs in to Consul with. */
    public static final String OF_TASK = "consul_default";

    public static boolean isHeldBy(Task task) {
        return task.identities().stream().anyMatch(identity -> identity.name().equals(OF_TASK));
    }

    /** Takes an admitted job. Doing it twice changes nothing. */
    public Job addTo(Job job) {
        if (equals(NONE)) return job;
        return job.withTaskGroups(job.taskGroups().stream()
                .map(group -> group.withServices(addTo(group.services()))
                        .withTasks(group.tasks().stream()
                                .map(task -> addTo(group, task))
                                .toList()))
                .toList());
    }

    private Task addTo(TaskGroup group, Task task) {
        Task served = task.withServices(addTo(task.services()));
        boolean asks = task.consul() != null
                || group.consul() != null
                || (!task.templates().isEmpty() && group.allServices().stream().anyMatch(Service::usesConsul));
        if (ofTasks == null || !asks || isHeldBy(task) || Sidecars.isEnvoy(task)) return served;
        return served.withIdentities(Stream.concat(task.identities().stream(), Stream.of(ofTasks.withName(OF_TASK)))
                .toList());
    }

    private List<Service> addTo(List<Service> services) {
        return services.stream()
                .map(service -> service.usesConsul() && service.identity() == null
                        ? service.withIdentity(Services.identity(service.withIdentity(ofServices)))
                        : service)
                .toList();
    }
}
