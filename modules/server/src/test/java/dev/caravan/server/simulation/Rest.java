package dev.caravan.server.simulation;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Prerequisite;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.reconcile.Seats;
import dev.caravan.state.Prerequisites;
import dev.caravan.state.State;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What must hold once the faults have stopped: each job has what it asked for, or waits for a true reason. */
final class Rest {
    /** Those of the periodic jobs of a {@link Workload}. */
    static final List<Instant> LAUNCH_TIMES = Stream.of(1, 2, 3)
            .map(minute -> SimulatedCluster.START.plus(Duration.ofMinutes(minute)))
            .toList();

    private final State state;
    private final StoredJob stored;
    private final Job job;
    private final List<Allocation> all;

    private Rest(State state, StoredJob stored) {
        this.state = state;
        this.stored = stored;
        job = stored.job();
        all = state.allocationsOf(job.key());
    }

    static void check(State state, Instant now, List<WorkingNode> nodes) {
        for (Allocation each : state.allocations().rows().values()) {
            Expect.that(!each.isUnknown() && !each.isSuperseded(), "every outage is settled", each);
            boolean wanted = state.jobs()
                    .find(each.jobKey())
                    .filter(job -> !job.job().stop())
                    .isPresent();
            Expect.that(wanted || !each.isLive(), "nothing of a stopped job is live", each);
            Expect.that(each.isLive() || each.clientStatus().hasEnded(), "what was stopped has ended", each);
        }
        nodes.forEach(node -> runsWhatItShould(state, node));
        state.jobs().all().forEach(stored -> new Rest(state, stored).check(now));
    }

    private static void runsWhatItShould(State state, WorkingNode node) {
        Node known = state.nodes().get(node.profile.id());
        Expect.that(
                known != null && known.status() == Node.Status.READY && !known.drain(),
                "every node is back, and every drain ends",
                node.profile.name());
        Expect.equal(
                node.runners().stream()
                        .filter(Runner::hasProcess)
                        .map(each -> each.allocation.id())
                        .collect(toSet()),
                state.allocationsOn(known.id()).stream()
                        .filter(Allocation::isLive)
                        .map(Allocation::id)
                        .collect(toSet()),
                "what runs on " + node.profile.name());
    }

    private void check(Instant now) {
        List<Evaluation> open = state.evaluationsOf(job.key()).stream()
                .filter(Evaluation::isOpen)
                .toList();
        Expect.that(
                open.size() < 2 && open.stream().allMatch(each -> each.status() == Evaluation.Status.BLOCKED),
                "all that stays open is one blocked evaluation",
                job.id());
        if (job.stop()) Expect.equal(stored.status(), JobStatus.DEAD, "the status of a stopped job");
        if (job.launchesOnSchedule()) skippedNoLaunch(now);
        if (job.stop() || stored.isQueued() || job.isTemplate()) return;
        if (stored.isWaiting()) waitsForWhatIsLacking(now);
        if (stored.hold() != null) return;
        Set<Object> seats = new HashSet<>();
        for (Allocation each : all)
            Expect.that(
                    !each.isLive() || seats.add(List.of(each.taskGroup(), Invariants.seatOf(each))),
                    "no index is held twice",
                    each);
        Expect.that(
                !open.isEmpty()
                        || all.stream()
                                .noneMatch(
                                        each -> each.isLive() && each.intent().awaitsMove()),
                "a move ends unless it waits for room",
                job.id());
        if (open.isEmpty()) checkGroups(Set.of());
        else if (!isHeldBackAsAWhole(open.getFirst()))
            checkGroups(open.getFirst().failedGroups().keySet());
    }

    private void checkGroups(Set<String> blocked) {
        Deployment rollout = state.latestDeployment(job.key())
                .filter(each -> each.jobModifyIndex() == stored.spec().jobModifyIndex())
                .orElse(null);
        boolean halted = rollout != null
                && rollout.status() != Deployment.Status.RUNNING
                && rollout.status() != Deployment.Status.SUCCESSFUL;
        if (halted) return;
        if (rollout != null && rollout.isActive()) waitsForAReason(rollout, blocked);
        for (TaskGroup group : job.taskGroups()) {
            if (rollout != null && rollout.isActive() && rollout.awaitsPromotion()) continue;
            if (job.jobType().isSystem()) isOnEveryNode(group);
            else if (blocked.contains(group.name()))
                Expect.that(!PlainScheduler.hasRoomFor(state, job, group), "what is blocked does not fit", job.id());
            else if (blocked.isEmpty() || !job.isGang()) hasItsSize(group);
        }
    }

    private void waitsForWhatIsLacking(Instant now) {
        for (Prerequisite each : stored.hold().awaited()) {
            Expect.that(
                    Prerequisites.lacking(state, job.namespace(), each).isPresent()
                            && stored.hold().deadlineFor(each).isAfter(now),
                    "a job waits only for what is lacking, and not past its timeout",
                    job.id());
        }
    }

    /** By its quota, or as a gang of which more than one is missing. */
    private boolean isHeldBackAsAWhole(Evaluation blocked) {
        if (blocked.quotaLimitReached().isEmpty()) return job.isGang() && gangLacksSeveral(blocked);
        long lacking = 0;
        for (String name : blocked.failedGroups().keySet()) {
            long largest = Stream.concat(
                            job.group(name).stream(),
                            all.stream()
                                    .filter(each -> each.taskGroup().equals(name))
                                    .map(Allocation::group))
                    .mapToLong(PlacingInvariants::memoryOf)
                    .max()
                    .orElse(0);
            lacking += largest * (job.isGang() ? blocked.queuedAllocations().get(name) : 1);
        }
        Expect.that(
                PlacingInvariants.memoryUsed(state) + lacking > PlacingInvariants.memoryLimit(state),
                "what a quota blocks does not fit in it",
                job.id());
        return true;
    }

    /** Copies of one group are alike, so their room can be counted. Several groups would need a search. */
    private boolean gangLacksSeveral(Evaluation blocked) {
        Map<String, Integer> lacking = new HashMap<>(blocked.queuedAllocations());
        lacking.values().removeIf(count -> count == 0);
        if (lacking.size() == 1)
            lacking.forEach((name, count) -> Expect.that(
                    PlainScheduler.room(state, job, job.group(name).orElseThrow()) < count,
                    "a gang that is blocked does not fit",
                    job.id()));
        return lacking.values().stream().mapToInt(Integer::intValue).sum() > 1;
    }

    private void skippedNoLaunch(Instant now) {
        Instant last = LAUNCH_TIMES.getLast();
        Expect.that(now.isAfter(last), "the schedule has run out", job.id());
        if (stored.spec().submitTime().isBefore(last)) Expect.equal(stored.lastLaunch(), last, "the last launch");
    }

    /** For a person, or for room, or as a system job for any node that suits it. With room for some of it, it must have ended by its progress deadline. */
    private void waitsForAReason(Deployment rollout, Set<String> blocked) {
        boolean waitsForPerson = rollout.awaitsPromotion() && !rollout.promotesItself();
        boolean waitsForNode = job.jobType().isSystem()
                && rollout.taskGroups().keySet().stream()
                        .anyMatch(group -> all.stream()
                                .noneMatch(each ->
                                        each.isLive() && each.taskGroup().equals(group)));
        Expect.that(
                waitsForPerson || waitsForNode || !blocked.isEmpty(),
                "a deployment ends or has a reason to wait",
                rollout);
        rollout.taskGroups().forEach((name, group) -> {
            long healthy = state.allocationsIn(rollout).stream()
                    .filter(each -> each.taskGroup().equals(name) && each.isLive() && each.isHealthy())
                    .count();
            Expect.that(
                    group.requireProgressBy() == null
                            || healthy >= (group.awaitsPromotion() ? group.desiredCanaries() : group.desiredTotal()),
                    "an unhealthy deployment does not outlive its deadline",
                    rollout);
        });
    }

    /** A sysbatch job that has ended is not run on nodes that come later. */
    private void isOnEveryNode(TaskGroup group) {
        if (stored.status() == JobStatus.DEAD && !all.isEmpty()) return;
        for (Node node : state.nodes().rows().values()) {
            boolean served = group.count() == 0
                    || all.stream()
                            .filter(each -> each.nodeId().equals(node.id())
                                    && each.taskGroup().equals(group.name()))
                            .anyMatch(each -> each.desiredStatus() == DesiredStatus.RUN
                                    || each.intent().migrateDisablePlacement());
            Expect.that(
                    served || !PlainScheduler.fits(state, job, group, node),
                    "a system job is on every node where it fits",
                    job.id() + " on " + node.profile().name());
        }
    }

    private void hasItsSize(TaskGroup group) {
        List<Allocation> seated = all.stream()
                .filter(each -> each.taskGroup().equals(group.name()) && Seats.isHeldBy(each, stored.spec()))
                .toList();
        // One that a drain cut off shares its seat with an original that has come back, or that one's successor.
        Set<Object> taken = new HashSet<>();
        int size = 0;
        for (Allocation each : seated.stream().sorted(comparing(Rest::isCutOff)).toList()) {
            if (taken.add(Invariants.seatOf(each)) || !isCutOff(each)) size++;
        }
        Expect.equal(size, group.count(), "the size of " + job.id() + "." + group.name());
        for (Allocation each : seated)
            Expect.that(
                    !each.isLive() || each.spec().isSameVersionAs(stored.spec()),
                    "what runs is the current version",
                    each);
    }

    private static boolean isCutOff(Allocation allocation) {
        return !allocation.isLive() && allocation.intent().migrateDisablePlacement();
    }
}
