package dev.caravan.model.admission;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.Stage;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Completes a job: defaults, inherited fields, and the tasks, ports and constraints that its blocks imply. Admitting
 * an admitted job changes nothing. No job is refused here; validation comes afterwards.
 */
public final class Admission {
    private static final List<String> DEFAULT_AUDIENCE = List.of("nomadproject.io");

    private Admission() {}

    /** Fills in only what a client can know without a server, as {@code /v1/jobs/parse} does on request. */
    public static Job canonicalize(Job job) {
        return Canonical.of(job);
    }

    /** Takes any job, even one from a builder that has nulls for its collections. */
    public static Job admit(Job submitted) {
        Job job = Canonical.of(submitted);
        List<TaskGroup> groups =
                job.taskGroups().stream().map(group -> admit(job, group)).toList();
        Job admitted = job.withTaskGroups(groups).withReschedule(null).withMigrate(null);
        return Defaults.fill(admitted, Stage.ADMITTED).withUpdate(Policies.summary(job));
    }

    private static TaskGroup admit(Job job, TaskGroup canonical) {
        TaskGroup group = canonical.withServices(admit(job, canonical, "", canonical.services()));
        TaskGroup meshed = ExposedChecks.addTo(Sidecars.addTo(group));
        Scaling scaling = meshed.scaling();
        return ImpliedConstraints.addTo(meshed.withScaling(scaling == null ? null : admit(scaling))
                .withTasks(meshed.tasks().stream()
                        .map(task -> admit(job, group, task))
                        .toList()));
    }

    private static Task admit(Job job, TaskGroup group, Task task) {
        Identity identity = Stream.concat(Stream.ofNullable(task.identity()), task.identities().stream())
                .filter(Identity::isDefault)
                .findFirst()
                .orElseGet(() -> requireNonNullElse(task.identity(), Defaults.empty(Identity.class)));
        return task.with(admitted -> admitted.identity(
                        admit(identity.withName(Identity.DEFAULT_NAME).withAudience(DEFAULT_AUDIENCE)))
                .identities(task.identities().stream()
                        .filter(other -> !other.isDefault())
                        .map(Admission::admit)
                        .toList())
                .services(admit(job, group, task.name(), task.services()))
                .scalingPolicies(
                        task.scalingPolicies().stream().map(Admission::admit).toList()));
    }

    private static Identity admit(Identity identity) {
        return identity.withChangeSignal(identity.changeSignal().toUpperCase(Locale.ROOT));
    }

    private static List<Service> admit(Job job, TaskGroup group, String task, List<Service> services) {
        return services.stream()
                .map(service -> Services.admit(job, group, task, service))
                .toList();
    }

    /** The API derives these on the way out, and a client may send them back. */
    private static Scaling admit(Scaling scaling) {
        return scaling.withId("").withTarget(Map.of()).withCreateIndex(0).withModifyIndex(0);
    }
}
