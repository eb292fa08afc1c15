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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says how many more allocations of a group fit, slowly and obviously. */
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
        return room(state, job, group) > 0;
    }

    /** They are all alike, so filling one node after another places as many as any order does. */
    static int room(State state, Job job, TaskGroup group) {
        List<Node> chosen = new ArrayList<>();
        for (Node node : state.nodes().rows().values()) {
            while (fits(state, job, group, node, chosen)) chosen.add(node);
        }
        return chosen.size();
    }

    static boolean fits(State state, Job job, TaskGroup group, Node node) {
        return fits(state, job, group, node, List.of());
    }

    /** @param chosen the node of each copy that is taken as placed besides those in the state */
    private static boolean fits(State state, Job job, TaskGroup group, Node node, List<Node> chosen) {
        List<Allocation> here = new ArrayList<>();
        List<Node> hosts = new ArrayList<>(chosen);
        for (Allocation each : state.allocations().rows().values()) {
            if (!each.isLive()) continue;
            if (each.nodeId().equals(node.id())) here.add(each);
            if (each.jobKey().equals(job.key()) && each.taskGroup().equals(group.name()))
                hosts.add(state.nodes().at(each.nodeId()));
        }
        // The other hooks are small, and never run beside the main task.
        List<Resources> asked = group.tasks().stream()
                .filter(task -> task.lifecycle() == null || task.lifecycle().sidecar())
                .map(Task::resources)
                .toList();
        long copies =
                1 + chosen.stream().filter(each -> each.id().equals(node.id())).count();
        return node.takesNewWork()
                && meetsConstraints(job, group, node)
                && constraints(job, group).allMatch(constraint -> keepsApart(constraint, hosts, node))
                && here.stream().mapToLong(each -> each.resources().cpuMhz()).sum()
                                + copies
                                        * asked.stream()
                                                .mapToLong(Resources::cpu)
                                                .sum()
                        <= node.profile().usableCpuMhz()
                && here.stream().mapToLong(each -> each.resources().memoryMb()).sum()
                                + copies
                                        * asked.stream()
                                                .mapToLong(Resources::memoryMb)
                                                .sum()
                        <= node.profile().usableMemoryMb()
                && group.ports().stream().allMatch(port -> freeFor(port, here) >= copies);
    }

    /** @param hosts the node of each of the group's other copies */
    static boolean keepsApart(Constraint constraint, List<Node> hosts, Node node) {
        String rack = node.profile().meta().get("rack");
        return switch (constraint.operator()) {
            case DISTINCT_HOSTS -> hosts.stream().noneMatch(each -> each.id().equals(node.id()));
            case DISTINCT_PROPERTY ->
                hosts.stream()
                                .filter(each ->
                                        rack.equals(each.profile().meta().get("rack")))
                                .count()
                        < Integer.parseInt(constraint.rTarget());
            default -> true;
        };
    }

    private static long freeFor(Port port, List<Allocation> here) {
        Set<Integer> taken = here.stream()
                .flatMap(each -> each.resources().ports().stream())
                .map(AllocatedPort::value)
                .collect(Collectors.toSet());
        IntStream suitable = port.value() > 0 ? IntStream.of(port.value()) : IntStream.rangeClosed(20_000, 20_007);
        return suitable.filter(each -> !taken.contains(each)).count();
    }

    static Stream<Constraint> constraints(Job job, TaskGroup group) {
        return Stream.concat(job.constraints().stream(), group.constraints().stream());
    }
}
