package dev.caravan.model.admission;

import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckRestart;
import dev.caravan.model.job.Consul;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.Connect;
import dev.caravan.model.job.connect.SidecarTask;
import dev.caravan.model.schema.Defaults;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names services and their checks, and hands down what checks inherit. The task's name is empty in a group. */
final class Services {
    private Services() {}

    static Service canonical(Job job, TaskGroup group, String task, Service service) {
        String base = job.name() + "-" + group.name() + (task.isEmpty() ? "" : "-" + task);
        String onUpdate = service.onUpdate().isEmpty() ? "require_healthy" : service.onUpdate();
        return service.withName(service.name().isEmpty() ? base : service.name())
                .withConnect(canonical(service.connect()))
                .withChecks(service.checks().stream()
                        .map(check -> inherit(check, onUpdate, service.checkRestart()))
                        .toList());
    }

    private static Check inherit(Check check, String onUpdate, @Nullable CheckRestart restart) {
        return check.withOnUpdate(check.onUpdate().isEmpty() ? onUpdate : check.onUpdate())
                .withCheckRestart(
                        restart == null ? check.checkRestart() : Defaults.inherit(check.checkRestart(), restart));
    }

    private static @Nullable Connect canonical(@Nullable Connect connect) {
        SidecarTask task = connect == null ? null : connect.sidecarTask();
        return connect == null || task == null
                ? connect
                : connect.withSidecarTask(task.withResources(Canonical.of(task.resources())));
    }

    static Service admit(Job job, TaskGroup group, String task, Service canonical) {
        String taskWord = task.isEmpty() ? "group" : task;
        String name = canonical
                .name()
                .replace("${BASE}", "${JOB}-${TASKGROUP}-${TASK}")
                .replace("${JOB}", job.name())
                .replace("${TASKGROUP}", group.name())
                .replace("${TASK}", taskWord);
        Service service = canonical
                .withName(name)
                .withNamespace(namespace(job, group, task, canonical))
                .withTaskName(taskName(group, task, canonical))
                .withCheckRestart(null);
        return service.withIdentity(identity(service))
                .withChecks(service.checks().stream()
                        .map(check -> admit(service, check))
                        .toList());
    }

    private static String namespace(Job job, TaskGroup group, String task, Service service) {
        if (!service.usesConsul()) {
            return job.namespace();
        }
        return Stream.concat(group.task(task).map(Task::consul).stream(), Stream.ofNullable(group.consul()))
                .map(Consul::namespace)
                .filter(namespace -> !namespace.isEmpty())
                .findFirst()
                .orElse("default");
    }

    private static String taskName(TaskGroup group, String task, Service service) {
        if (!service.taskName().isEmpty()) {
            return service.taskName();
        }
        Connect connect = service.connect();
        if (connect == null || !connect.isNative() || !task.isEmpty()) {
            return task;
        }
        List<Task> candidates =
                group.tasks().stream().filter(own -> !Sidecars.isEnvoy(own)).toList();
        return candidates.size() == 1 ? candidates.getFirst().name() : "";
    }

    static @Nullable Identity identity(Service service) {
        Identity identity = service.identity();
        if (identity == null || !service.usesConsul()) {
            return identity;
        }
        String task = service.taskName().isEmpty() ? "" : service.taskName() + "-";
        return identity.withName("consul-service_" + task + service.name() + "-" + service.portLabel())
                .withServiceName(service.name());
    }

    private static Check admit(Service service, Check check) {
        return check.withName(check.name().isEmpty() ? "service: \"" + service.name() + "\" check" : check.name())
                .withType(check.type().toLowerCase(Locale.ROOT))
                .withTaskName(check.taskName().isEmpty() ? service.taskName() : check.taskName());
    }
}
