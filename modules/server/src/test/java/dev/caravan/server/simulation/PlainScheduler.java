package dev.caravan.server.simulation;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Operator;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import dev.caravan.state.State;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says whether one more allocation of a group fits anywhere, slowly and obviously. */
final class PlainScheduler {
    private PlainScheduler() {}

    static boolean meetsConstraints(Job job, TaskGroup group, Node node) {
        return constraints(job, group)
                .filter(constraint -> constraint.lTarget().equals("${meta.rack}")
                        && !constraint.operator().isDistinct())
                .allMatch(constraint ->
                        constraint.rTarget().equals(node.profile().meta().get("rack"))
                                == (constraint.operator() == Operator.EQUAL));
    }

    static boolean hasRoomFor(State state, Job job, TaskGroup group) {
        return state.nodes().all().anyMatch(node -> fits(state, job, group, node));
    }

    static boolean fits(State state, Job job, TaskGroup group, Node node) {
        List<Allocation> live =
                state.allocations().all().filter(Allocation::isLive).toList();
        List<Allocation> here =
                live.stream().filter(each -> each.nodeId().equals(node.id())).toList();
        List<Allocation> own = live.stream()
                .filter(each ->
                        each.jobKey().equals(job.key()) && each.taskGroup().equals(group.name()))
                .toList();
        // The other hooks are small, and never run beside the main task.
        List<Resources> asked = group.tasks().stream()
                .filter(task -> task.lifecycle() == null || task.lifecycle().sidecar())
                .map(Task::resources)
                .toList();
        return node.takesNewWork()
                && meetsConstraints(job, group, node)
                && constraints(job, group).allMatch(constraint -> keepsApart(constraint, state, own, node))
                && here.stream().mapToLong(each -> each.resources().cpuMhz()).sum()
                                + asked.stream().mapToLong(Resources::cpu).sum()
                        <= node.profile().usableCpuMhz()
                && here.stream().mapToLong(each -> each.resources().memoryMb()).sum()
                                + asked.stream().mapToLong(Resources::memoryMb).sum()
                        <= node.profile().usableMemoryMb()
                && group.ports().stream().allMatch(port -> isFree(port, here));
    }

    /** Whether a node may have one more beside these of the same job. */
    static boolean keepsApart(Constraint constraint, State state, List<Allocation> own, Node node) {
        String rack = node.profile().meta().get("rack");
        return switch (constraint.operator()) {
            case DISTINCT_HOSTS -> own.stream().noneMatch(each -> each.nodeId().equals(node.id()));
            case DISTINCT_PROPERTY ->
                own.stream()
                                .filter(each -> rack.equals(state.nodes()
                                        .at(each.nodeId())
                                        .profile()
                                        .meta()
                                        .get("rack")))
                                .count()
                        < Integer.parseInt(constraint.rTarget());
            default -> true;
        };
    }

    private static boolean isFree(Port port, List<Allocation> here) {
        Set<Integer> taken = here.stream()
                .flatMap(each -> each.resources().ports().stream())
                .map(AllocatedPort::value)
                .collect(Collectors.toSet());
        return port.value() > 0
                ? !taken.contains(port.value())
                : IntStream.rangeClosed(20_000, 20_007).anyMatch(each -> !taken.contains(each));
    }

    static Stream<Constraint> constraints(Job job, TaskGroup group) {
        return Stream.concat(job.constraints().stream(), group.constraints().stream());
    }
}
