package dev.caravan.model.admission;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Artifact;
import dev.caravan.model.job.CsiPlugin;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Template;
import dev.caravan.model.job.Vault;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The first half of admission: what is inherited, the defaults that depend on other fields, then the fixed ones. */
final class Canonical {
    private static final int DEFAULT_CPU_MHZ = 100;
    private static final Duration DEFAULT_PLUGIN_HEALTH_TIMEOUT = Duration.ofSeconds(30);

    private Canonical() {}

    @SuppressWarnings("NullAway") // Nullness is declared for admitted jobs; here null still means "left out".
    static Job of(Job submitted) {
        Job job = Defaults.normalize(submitted);
        // A wrong type is left for validation to report.
        JobType type = WireNames.parse(JobType.class, job.type()).orElse(JobType.SERVICE);
        Job named = job.with(canonical -> canonical
                .name(job.name().isEmpty() ? job.id() : job.name())
                .priority(Objects.equals(job.priority(), 0) ? null : job.priority())
                .update(Policies.jobUpdate(job.update(), type)));
        List<TaskGroup> groups =
                job.taskGroups().stream().map(group -> of(named, type, group)).toList();
        return Defaults.fill(named.withTaskGroups(groups), Stage.CANONICAL);
    }

    private static TaskGroup of(Job job, JobType type, TaskGroup submitted) {
        TaskGroup group = withScalingDefaults(Policies.inherit(job, type, submitted));
        return group.withServices(of(job, group, "", group.services()))
                .withTasks(
                        group.tasks().stream().map(task -> of(job, group, task)).toList());
    }

    /** The count and the policy's minimum each stand in for the other. */
    private static TaskGroup withScalingDefaults(TaskGroup group) {
        Scaling scaling = group.scaling();
        if (scaling == null) {
            return group;
        }
        long min = scaling.min() != null
                ? scaling.min()
                : requireNonNullElse(group.count(), 1).longValue();
        int count = requireNonNullElse(group.count(), Math.clamp(min, Integer.MIN_VALUE, Integer.MAX_VALUE));
        return group.withCount(count).withScaling(scaling.withMin(min));
    }

    private static Task of(Job job, TaskGroup group, Task task) {
        return task.with(canonical -> canonical
                .restartPolicy(Defaults.inherit(task.restartPolicy(), group.restartPolicy()))
                .resources(of(task.resources()))
                .services(of(job, group, task.name(), task.services()))
                .templates(task.templates().stream().map(Canonical::of).toList())
                .artifacts(task.artifacts().stream().map(Canonical::of).toList())
                .vault(of(task.vault()))
                .csiPluginConfig(of(task.csiPluginConfig()))
                .scalingPolicies(task.scalingPolicies().stream()
                        .map(scaling -> scaling.withMin(requireNonNullElse(scaling.min(), 0L)))
                        .toList()));
    }

    private static List<Service> of(Job job, TaskGroup group, String task, List<Service> services) {
        return services.stream()
                .map(service -> Services.canonical(job, group, task, service))
                .toList();
    }

    static Resources of(@Nullable Resources submitted) {
        Resources resources = requireNonNullElse(submitted, Defaults.empty(Resources.class));
        boolean hasCores = requireNonNullElse(resources.cores(), 0) != 0;
        return resources.withCpu(requireNonNullElse(resources.cpu(), hasCores ? 0 : DEFAULT_CPU_MHZ));
    }

    private static Template of(Template template) {
        boolean needsSignal =
                template.changeSignal().isEmpty() && template.changeMode().equals("signal");
        return template.withChangeSignal(
                needsSignal ? "SIGHUP" : template.changeSignal().toUpperCase(Locale.ROOT));
    }

    private static Artifact of(Artifact artifact) {
        if (!artifact.relativeDest().isEmpty()) {
            return artifact;
        }
        String source = artifact.getterSource().replaceFirst("(?<!/)/++$", "");
        String file = artifact.getterMode().equals("file") ? source.substring(source.lastIndexOf('/') + 1) : "";
        return artifact.withRelativeDest("local/" + file);
    }

    private static @Nullable Vault of(@Nullable Vault vault) {
        return vault == null
                ? null
                : vault.withChangeSignal(vault.changeSignal().toUpperCase(Locale.ROOT));
    }

    private static @Nullable CsiPlugin of(@Nullable CsiPlugin plugin) {
        boolean unset = plugin != null
                && requireNonNullElse(plugin.healthTimeout(), Duration.ZERO).isZero();
        return plugin != null && unset ? plugin.withHealthTimeout(DEFAULT_PLUGIN_HEALTH_TIMEOUT) : plugin;
    }
}
