package dev.caravan.server.simulation;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentGroup;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.Scheduler;
import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.EventType;
import dev.caravan.state.NodeUsage;
import dev.caravan.state.State;
import dev.caravan.state.command.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** What must hold after every command, worked out in the plainest way from the primary tables alone. */
final class Invariants {
    private Invariants() {}

    static void check(State before, Applied step) {
        State state = step.state();
        List<Allocation> all = List.copyOf(state.allocations().rows().values());
        List<Allocation> live = all.stream().filter(Allocation::isLive).toList();
        List<Evaluation> blocked = new ArrayList<>();
        for (Evaluation each : state.evaluations().rows().values()) {
            Expect.that(
                    each.status() != Evaluation.Status.FAILED
                            || each.statusDescription().startsWith("timed out"),
                    "an evaluation fails only for a timeout",
                    each.statusDescription());
            if (each.status() == Evaluation.Status.BLOCKED) blocked.add(each);
        }
        for (Node node : state.nodes().rows().values()) nodeIsNotOvercommitted(state, node, live);
        for (Allocation each : live)
            Expect.that(
                    each.isUnknown() || state.nodes().at(each.nodeId()).status() == Node.Status.READY,
                    "what is live is unknown or on a ready node",
                    each);
        catalogListsExactlyTheLive(state, live);
        for (StoredJob job : state.jobs().rows().values()) summaryCountsWhatIsThere(state, job, all, blocked);
        if (step.changes().eventType() == EventType.PLAN_RESULT) checkPlan(before, step);
        PlacingInvariants.check(before, step);
    }

    /** Holds whenever the scheduler has caught up. At rest it would be too late: a deadline may have ended the wait. */
    static void noRoomIsOverlooked(State state, Instant now) {
        for (Evaluation each : state.evaluations().rows().values()) {
            if (each.status() != Evaluation.Status.BLOCKED || each.type().isSystem()) continue;
            // A dry run shows a version that is held as if it were let go.
            if (state.jobs()
                    .find(each.jobKey())
                    .filter(job -> job.hold() == null)
                    .isEmpty()) continue;
            Plan fresh = new Scheduler(state, new SplittableRandom(0)).dryRun(state, each.jobKey(), now);
            Expect.that(
                    fresh.batches().stream()
                            .allMatch(batch -> batch.placements().isEmpty()),
                    "a fresh plan places nothing that is blocked",
                    each.jobKey());
        }
    }

    private static void nodeIsNotOvercommitted(State state, Node node, List<Allocation> live) {
        long cpu = 0;
        long memory = 0;
        long disk = 0;
        Set<NodeUsage.HostPort> ports = new HashSet<>();
        for (Allocation each : live) {
            if (!each.nodeId().equals(node.id())) continue;
            cpu += each.resources().cpuMhz();
            memory += each.resources().memoryMb();
            disk += each.resources().diskMb();
            for (AllocatedPort port : each.resources().ports())
                Expect.that(
                        ports.add(new NodeUsage.HostPort(port.hostIp(), port.value())), "no port is given twice", each);
        }
        NodeProfile has = node.profile();
        Expect.that(
                cpu <= has.usableCpuMhz() && memory <= has.usableMemoryMb() && disk <= has.usableDiskMb(),
                "no node is over-committed",
                has.name());
        NodeUsage usage = state.usageOf(node.id());
        Expect.equal(
                List.of(usage.cpuMhz(), usage.memoryMb(), usage.diskMb(), usage.ports()),
                List.of(cpu, memory, disk, ports),
                "the derived usage");
    }

    private static void catalogListsExactlyTheLive(State state, List<Allocation> live) {
        Set<List<Object>> expected = new HashSet<>();
        for (Allocation each : live) {
            StoredJob job = state.jobs().get(each.jobKey());
            if (job == null || job.spec().createIndex() != each.spec().createIndex()) continue;
            for (ServiceInstance service : each.report().services())
                expected.add(List.of(
                        service.id(),
                        service.serviceName(),
                        each.id(),
                        each.nodeId(),
                        service.address(),
                        service.port()));
        }
        Set<List<Object>> listed = new HashSet<>();
        for (ServiceRegistration row : state.services().rows().values())
            listed.add(List.of(row.id(), row.serviceName(), row.allocId(), row.nodeId(), row.address(), row.port()));
        Expect.equal(listed, expected, "the catalog");
    }

    private static void summaryCountsWhatIsThere(
            State state, StoredJob job, List<Allocation> all, List<Evaluation> blocked) {
        long created = job.spec().createIndex();
        Map<String, JobSummary.Group> expected = new HashMap<>();
        for (TaskGroup group : job.job().taskGroups()) expected.put(group.name(), JobSummary.Group.EMPTY);
        for (Allocation each : all) {
            if (each.spec().createIndex() != created || !each.jobKey().equals(job.key())) continue;
            JobSummary.Group group = expected.getOrDefault(each.taskGroup(), JobSummary.Group.EMPTY);
            expected.put(each.taskGroup(), group.plus(each.clientStatus(), 1));
        }
        for (Evaluation each : blocked) {
            if (each.createIndex() < created || !each.jobKey().equals(job.key())) continue;
            each.queuedAllocations().forEach((name, count) -> {
                JobSummary.Group group = expected.getOrDefault(name, JobSummary.Group.EMPTY);
                if (count > 0) expected.put(name, group.withQueued(group.queued() + count));
            });
        }
        JobSummary summary = state.summaries().at(job.key());
        Expect.equal(summary.summary(), expected, "a job's summary");
        JobSummary.Children children = JobSummary.Children.NONE;
        for (StoredJob other : state.jobs().rows().values()) {
            if (other.job().parentId().equals(job.job().id())) children = children.plus(other.status(), 1);
        }
        Expect.equal(summary.children(), children, "the count of a job's children");
    }

    /** What no two allocations of a group may share. */
    static Object seatOf(Allocation allocation) {
        return allocation.job().jobType().isSystem()
                ? allocation.nodeId()
                : List.of(allocation.index(), allocation.isCanary());
    }

    private static void checkPlan(State before, Applied step) {
        for (Change<Allocation> change : step.changes().allocations()) {
            if (change.before() != null) continue;
            Allocation placed = change.latest();
            List<Allocation> siblings = step.state().allocationsOf(placed.jobKey()).stream()
                    .filter(each -> each.isLive()
                            && !each.isSuperseded()
                            && each.taskGroup().equals(placed.taskGroup()))
                    .toList();
            Node node = step.state().nodes().at(placed.nodeId());
            Expect.that(
                    node.takesNewWork() && PlainScheduler.meetsConstraints(placed.job(), placed.group(), node),
                    "work goes only to a node that suits it",
                    placed);
            Set<Object> seats = new HashSet<>();
            for (Allocation each : siblings) Expect.that(seats.add(seatOf(each)), "no index is given twice", each);
            rolloutKeepsItsPace(before, placed, siblings);
            unprovenVersionStaysBack(step.state(), placed);
        }
    }

    /** Neither a version that has failed nor one whose canaries are not promoted takes an older version's place. */
    private static void unprovenVersionStaysBack(State state, Allocation placed) {
        Id previous = placed.lineage().previous();
        if (previous == null || placed.isCanary() || placed.job().jobType() != JobType.SERVICE) return;
        if (state.allocations().at(previous).spec().isSameVersionAs(placed.spec())) return;
        for (Deployment rollout : state.deploymentsOf(placed.jobKey())) {
            if (rollout.jobModifyIndex() != placed.spec().jobModifyIndex()) continue;
            DeploymentGroup group = rollout.taskGroups().get(placed.taskGroup());
            Expect.that(
                    rollout.status() != Deployment.Status.FAILED && (group == null || !group.awaitsPromotion()),
                    "an unproven version replaces nothing",
                    placed);
        }
    }

    /** A rollout takes a working allocation away only while fewer than max_parallel of its replacements are unproven. */
    private static void rolloutKeepsItsPace(State before, Allocation placed, List<Allocation> siblings) {
        Predicate<Allocation> tookOneThatWorked = each -> Optional.ofNullable(
                        each.lineage().previous())
                .flatMap(before.allocations()::find)
                .filter(old ->
                        old.isLive() && !old.intent().migrate() && !old.intent().surge() && !old.isUnknown())
                .isPresent();
        if (placed.deploymentId() == null || placed.job().isGang() || !tookOneThatWorked.test(placed)) return;
        long unproven = siblings.stream()
                .filter(each ->
                        placed.deploymentId().equals(each.deploymentId()) && !each.isHealthy() && !each.isUnknown())
                .filter(each -> tookOneThatWorked.test(each)
                        || before.allocations()
                                .find(each.id())
                                .filter(old -> placed.deploymentId().equals(old.deploymentId()))
                                .isPresent())
                .count();
        Expect.that(unproven <= placed.group().update().maxParallel(), "a rollout keeps to max_parallel", placed);
    }
}
