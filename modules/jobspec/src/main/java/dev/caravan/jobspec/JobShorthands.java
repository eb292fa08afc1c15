package dev.caravan.jobspec;

import dev.caravan.hcl.value.Value;
import dev.caravan.jobspec.RecordBinder.Shorthand;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Secret;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Vault;
import dev.caravan.model.schema.Defaults;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What job files may say that is not simply a component of a record. */
final class JobShorthands {
    static final List<Shorthand<?>> ALL = List.of(
            new Shorthand<>(Job.class, JobShorthands::job),
            new Shorthand<>(TaskGroup.class, JobShorthands::group),
            new Shorthand<>(Task.class, JobShorthands::task),
            new Shorthand<>(Network.class, JobShorthands::network),
            new Shorthand<>(Scaling.class, JobShorthands::scaling),
            new Shorthand<>(Periodic.class, (periodic, _, _) -> periodic(periodic)),
            new Shorthand<>(Constraint.class, (constraint, rest, _) -> constraint(constraint, rest)),
            new Shorthand<>(Affinity.class, (affinity, rest, _) -> affinity(affinity, rest)));

    /** The operators that can be written as {@code operator = "value"}. Of several, the last here counts. */
    private static final List<String> COMPARISONS =
            List.of("version", "semver", "regexp", "set_contains_any", "set_contains_all", "set_contains");

    /** The blocks that the shorthands below take. */
    private static final Map<String, Class<?>> BLOCKS =
            Map.of("task", Task.class, "vault", Vault.class, "secret", Secret.class, "reserved_ports", Port.class);

    private JobShorthands() {}

    static Optional<Class<?>> blockType(String name) {
        return Optional.ofNullable(BLOCKS.get(name));
    }

    /** The label gives the name and the ID. A task outside a group gets a group of its own, before the others. */
    private static Job job(Job job, OpenBlock rest, RecordBinder binder) {
        List<TaskGroup> groups = new ArrayList<>();
        for (Task task : binder.bindAll(Task.class, rest.takeBlocks("task"))) {
            TaskGroup group =
                    Defaults.empty(TaskGroup.class).withName(task.name()).withTasks(List.of(task));
            binder.origins().add(group, binder.origins().of(task), Map.of());
            groups.add(group);
        }
        groups.addAll(job.taskGroups());
        UnaryOperator<List<Task>> handDown = handDown(rest, binder);
        groups.replaceAll(group -> binder.origins().carry(group, group.withTasks(handDown.apply(group.tasks()))));
        return job.withId(rest.take("id", Value::asString).orElse(job.id()))
                .withName(job.name().isEmpty() ? job.id() : job.name())
                .withTaskGroups(groups);
    }

    private static TaskGroup group(TaskGroup group, OpenBlock rest, RecordBinder binder) {
        Scaling scaling = group.scaling();
        if (scaling != null && !List.of("", "horizontal").contains(scaling.type())) {
            binder.error(
                    binder.origins().of(scaling),
                    "A group's scaling block has no label, and no type but \"horizontal\".");
        } else if (scaling != null && scaling.max() == null) {
            binder.error(binder.origins().of(scaling), "The argument \"max\" is required.");
        }
        return group.withTasks(handDown(rest, binder).apply(group.tasks()));
    }

    /** A job's or a group's vault and secret blocks belong to each task under it. */
    private static UnaryOperator<List<Task>> handDown(OpenBlock rest, RecordBinder binder) {
        Vault vault = rest.takeBlock("vault")
                .map(block -> binder.bind(Vault.class, block))
                .orElse(null);
        List<Secret> secrets = binder.bindAll(Secret.class, rest.takeBlocks("secret"));
        return tasks -> tasks.stream()
                .map(task -> binder.origins()
                        .carry(
                                task,
                                task.withVault(task.vault() != null ? task.vault() : vault)
                                        .withSecrets(Stream.concat(task.secrets().stream(), secrets.stream())
                                                .toList())))
                .toList();
    }

    /** The first identity with no name of its own is the default one. */
    private static Task task(Task task, OpenBlock rest, RecordBinder binder) {
        for (Scaling scaling : task.scalingPolicies()) {
            if (!List.of("vertical_cpu", "vertical_mem").contains(scaling.type())) {
                binder.error(
                        binder.origins().of(scaling),
                        "A " + rest.type() + "'s scaling block needs the label \"cpu\" or \"mem\".");
            }
        }
        List<Identity> identities = new ArrayList<>(task.identities());
        Optional<Identity> own = identities.stream().filter(Identity::isDefault).findFirst();
        own.ifPresent(identities::remove);
        return own.map(task::withIdentity).orElse(task).withIdentities(identities);
    }

    private static Network network(Network network, OpenBlock rest, RecordBinder binder) {
        List<Port> reserved = new ArrayList<>(binder.bindAll(Port.class, rest.takeBlocks("reserved_ports")));
        List<Port> dynamic = new ArrayList<>();
        network.dynamicPorts().forEach(port -> (port.value() > 0 ? reserved : dynamic).add(port));
        return network.withReservedPorts(reserved).withDynamicPorts(dynamic);
    }

    private static Scaling scaling(Scaling scaling, OpenBlock rest, RecordBinder binder) {
        return rest.takeLabel()
                .map(label -> {
                    String type = "vertical_" + label.text().toLowerCase(Locale.ROOT);
                    if (!scaling.type().isEmpty() && !scaling.type().equals(type)) {
                        binder.error(label.range(), "This label calls for the type \"" + type + "\".");
                    }
                    return scaling.withType(type);
                })
                .orElse(scaling);
    }

    private static Periodic periodic(Periodic periodic) {
        return periodic.expressions().isEmpty() ? periodic : periodic.withSpecType("cron");
    }

    private static Constraint constraint(Constraint written, OpenBlock rest) {
        String attribute = written.lTarget();
        Constraint constraint = comparison(written, rest);
        for (String operator : List.of("is_set", "is_not_set")) {
            if (rest.take(operator, Value::asBool).orElse(false)) {
                constraint = new Constraint(attribute, "", operator);
            }
        }
        Constraint hosts = rest.take("distinct_hosts", Value::asBool)
                .map(distinct -> new Constraint(attribute, distinct.toString(), "distinct_hosts"))
                .orElse(constraint);
        return rest.take("distinct_property", Value::asString)
                .map(property -> new Constraint(property, written.rTarget(), "distinct_property"))
                .orElse(hosts);
    }

    private static Affinity affinity(Affinity affinity, OpenBlock rest) {
        Constraint rule = comparison(new Constraint(affinity.lTarget(), affinity.rTarget(), affinity.operand()), rest);
        return affinity.withRTarget(rule.rTarget()).withOperand(rule.operand());
    }

    private static Constraint comparison(Constraint written, OpenBlock rest) {
        Constraint constraint = written;
        for (String operator : COMPARISONS) {
            String value = rest.take(operator, Value::asString).orElse("");
            if (!value.isEmpty()) {
                constraint = new Constraint(written.lTarget(), value, operator);
            }
        }
        return constraint;
    }
}
