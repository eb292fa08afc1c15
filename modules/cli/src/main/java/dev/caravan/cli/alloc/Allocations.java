package dev.caravan.cli.alloc;

import static java.util.Objects.requireNonNull;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Table;
import dev.caravan.model.Id;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.JobView;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds allocations, and puts them into words. */
public final class Allocations {
    private Allocations() {}

    static Id resolve(ApiClient api, String prefix) {
        Call list = Prefixes.anywhere(api).at("/v1/allocations");
        return Prefixes.resolve(
                "allocation",
                prefix,
                list,
                AllocationStub.class,
                AllocationStub::id,
                found -> table(found, Verbose.OFF));
    }

    static AllocationView find(ApiClient api, String prefix) {
        return Id.tryParse(prefix)
                .flatMap(id -> api.at("/v1/allocation/{}", id).find(AllocationView.class))
                .orElseGet(
                        () -> api.at("/v1/allocation/{}", resolve(api, prefix)).get(AllocationView.class));
    }

    /** Returns the evaluation that will replace it. */
    public static @Nullable Id stop(ApiClient api, Id id, boolean noShutdownDelay) {
        return api.at("/v1/allocation/{}/stop", id)
                .with("no_shutdown_delay", noShutdownDelay)
                .put()
                .as(ClusterBodies.AllocationStopped.class)
                .evalId();
    }

    static TaskGroup groupOf(AllocationView allocation) {
        return requireNonNull(allocation.job())
                .job()
                .group(allocation.stub().taskGroup())
                .orElseThrow();
    }

    /** The task that a flag, or else the second argument, names; empty if neither does. */
    static String namedTask(AllocationView allocation, Option<String> flag, List<String> arguments) {
        String task = flag.orElse(arguments.size() > 1 ? arguments.get(1) : "");
        if (!task.isEmpty() && groupOf(allocation).task(task).isEmpty()) {
            throw new CommandException("Could not find task named: " + task + ", found:\n" + taskList(allocation));
        }
        return task;
    }

    /** As {@link #namedTask}, but a group's only task needs no naming. */
    static String chosenTask(AllocationView allocation, Option<String> flag, List<String> arguments) {
        String named = namedTask(allocation, flag, arguments);
        if (!named.isEmpty()) return named;
        List<Task> tasks = groupOf(allocation).tasks();
        if (tasks.size() == 1) return tasks.getFirst().name();
        throw new CommandException(
                "Allocation " + Verbose.OFF.quoted(allocation.stub().id()) + " is running the following tasks:\n"
                        + taskList(allocation) + "\n\nPlease specify the task.");
    }

    static String taskList(AllocationView allocation) {
        return groupOf(allocation).tasks().stream()
                .map(task -> "  * " + task.name())
                .collect(Collectors.joining("\n"));
    }

    /** The latest first. */
    public static String table(List<AllocationStub> allocations, Verbose verbose) {
        return Table.<AllocationStub>of(allocations.stream()
                        .sorted(Comparator.comparingLong(AllocationStub::createIndex)
                                .reversed())
                        .toList())
                .column("ID", allocation -> verbose.id(allocation.id()))
                .columnIf(verbose.isOn(), "Eval ID", AllocationStub::evalId)
                .column("Node ID", allocation -> verbose.id(allocation.nodeId()))
                .columnIf(verbose.isOn(), "Node Name", AllocationStub::nodeName)
                .column("Task Group", AllocationStub::taskGroup)
                .column("Version", AllocationStub::jobVersion)
                .column("Desired", AllocationStub::desiredStatus)
                .column("Status", AllocationStub::clientStatus)
                .column("Created", allocation -> verbose.age(allocation.createTime()))
                .column("Modified", allocation -> verbose.age(allocation.modifyTime()))
                .orElse("No allocations placed");
    }

    /** The list's form of a whole allocation, which has some of those fields only in its job. */
    public static AllocationStub stubOf(AllocationView allocation) {
        JobView job = allocation.job();
        return job == null
                ? allocation.stub()
                : allocation
                        .stub()
                        .with()
                        .jobVersion(job.version())
                        .jobType(job.job().type())
                        .build();
    }
}
