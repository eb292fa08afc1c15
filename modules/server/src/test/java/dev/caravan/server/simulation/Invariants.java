package dev.caravan.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.node.Node;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.EventType;
import dev.caravan.state.NodeUsage;
import dev.caravan.state.State;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** What must hold after every command, worked out in the plainest way from the primary tables alone. */
final class Invariants {
    private Invariants() {}

    static void check(State before, Applied step) {
        State state = step.state();
        List<Allocation> live =
                state.allocations().all().filter(Allocation::isLive).toList();
        state.nodes().all().forEach(node -> nodeIsNotOvercommitted(state, node, live));
        assertThat(live)
                .as("live allocations are unknown or on ready nodes")
                .allMatch(each ->
                        each.isUnknown() || state.nodes().at(each.nodeId()).status() == Node.Status.READY);
        assertThat(step.changes().evaluations())
                .as("no evaluation fails")
                .noneMatch(change -> change.latest().status() == Evaluation.Status.FAILED);
        catalogListsExactlyTheLive(state, live);
        state.jobs().all().forEach(job -> summaryCountsWhatIsThere(state, job));
        if (step.changes().eventType() == EventType.PLAN_RESULT) checkPlan(before, step);
    }

    private static void nodeIsNotOvercommitted(State state, Node node, List<Allocation> live) {
        List<AllocatedResources> held = live.stream()
                .filter(each -> each.nodeId().equals(node.id()))
                .map(Allocation::resources)
                .toList();
        long cpu = held.stream().mapToLong(AllocatedResources::cpuMhz).sum();
        long memory = held.stream().mapToLong(AllocatedResources::memoryMb).sum();
        List<Integer> ports = held.stream()
                .flatMap(each -> each.ports().stream())
                .map(AllocatedPort::value)
                .sorted()
                .toList();
        assertThat(cpu).as("CPU in use").isLessThanOrEqualTo(node.profile().usableCpuMhz());
        assertThat(memory)
                .as("memory in use")
                .isLessThanOrEqualTo(node.profile().usableMemoryMb());
        assertThat(ports).as("ports in use").doesNotHaveDuplicates();
        NodeUsage usage = state.usageOf(node.id());
        assertThat(List.of(
                        usage.cpuMhz(),
                        usage.memoryMb(),
                        usage.ports().stream().map(NodeUsage.HostPort::port).toList()))
                .as("the derived usage")
                .isEqualTo(List.of(cpu, memory, ports));
    }

    private static void catalogListsExactlyTheLive(State state, List<Allocation> live) {
        List<String> expected = live.stream()
                .filter(each -> state.jobs()
                        .find(each.jobKey())
                        .filter(job -> job.spec().createIndex() == each.spec().createIndex())
                        .isPresent())
                .flatMap(each -> each.report().services().stream())
                .map(ServiceInstance::id)
                .sorted()
                .toList();
        assertThat(state.services().all().map(ServiceRegistration::id).sorted().toList())
                .as("the catalog")
                .isEqualTo(expected);
    }

    private static void summaryCountsWhatIsThere(State state, StoredJob job) {
        JobSummary.Group expected = JobSummary.Group.EMPTY;
        for (Allocation each : state.allocations().rows().values()) {
            if (each.spec().createIndex() == job.spec().createIndex()) expected = expected.plus(each.clientStatus(), 1);
        }
        int queued = state.evaluations()
                .all()
                .filter(each -> each.jobKey().equals(job.key()) && each.status() == Evaluation.Status.BLOCKED)
                .filter(each -> each.createIndex() >= job.spec().createIndex())
                .mapToInt(each -> each.queuedAllocations().getOrDefault("g", 0))
                .sum();
        JobSummary summary = state.summaries().at(job.key());
        assertThat(summary.summary().get("g"))
                .as("the summary of %s", job.key())
                .isEqualTo(expected.withQueued(queued));
        JobSummary.Children children = JobSummary.Children.NONE;
        for (StoredJob other : state.jobs().rows().values()) {
            if (other.job().parentId().equals(job.job().id())) children = children.plus(other.status(), 1);
        }
        assertThat(summary.children()).as("the children of %s", job.key()).isEqualTo(children);
    }

    private static void checkPlan(State before, Applied step) {
        for (Change<Allocation> change : step.changes().allocations()) {
            if (change.before() != null) continue;
            Allocation placed = change.latest();
            List<Allocation> siblings = step.state().allocationsOf(placed.jobKey()).stream()
                    .filter(each -> each.isLive() && !each.isSuperseded())
                    .toList();
            assertThat(PlainScheduler.meetsConstraints(
                            placed.job(), step.state().nodes().at(placed.nodeId())))
                    .as("constraints")
                    .isTrue();
            Function<Allocation, Object> seat = placed.job().jobType().isSystem()
                    ? Allocation::nodeId
                    : each -> List.of(each.index(), each.isCanary());
            assertThat(siblings.stream().map(seat))
                    .as("the seats of %s", placed.jobKey())
                    .doesNotHaveDuplicates();
            rolloutKeepsItsPace(before, placed, siblings);
        }
    }

    /** A rollout takes a working allocation away only while fewer than max_parallel of its replacements are unproven. */
    private static void rolloutKeepsItsPace(State before, Allocation placed, List<Allocation> siblings) {
        Predicate<Allocation> tookOneThatWorked =
                each -> Optional.ofNullable(each.lineage().previous())
                        .flatMap(before.allocations()::find)
                        .filter(old -> old.isLive() && !old.intent().migrate() && !old.isUnknown())
                        .isPresent();
        if (placed.deploymentId() == null || !tookOneThatWorked.test(placed)) return;
        long unproven = siblings.stream()
                .filter(each ->
                        placed.deploymentId().equals(each.deploymentId()) && !each.isHealthy() && !each.isUnknown())
                .filter(each -> tookOneThatWorked.test(each)
                        || before.allocations()
                                .find(each.id())
                                .filter(old -> placed.deploymentId().equals(old.deploymentId()))
                                .isPresent())
                .count();
        assertThat(unproven)
                .as("unproven allocations of %s", placed.jobKey())
                .isLessThanOrEqualTo(placed.group().update().maxParallel());
    }
}
