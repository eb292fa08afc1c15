package dev.caravan.server.leader;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentGroup;
import dev.caravan.model.job.JobType;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.State;
import dev.caravan.state.command.DeploymentCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Moves running deployments on as allocations become healthy, promotes canaries, and fails those that stall. */
final class DeploymentWatcher implements Duty {
    /** A large rollout gets one evaluation for many verdicts. */
    private static final Duration PACE = Duration.ofMillis(250);

    private static final class Watch {
        final Alarm alarm = new Alarm(PACE);

        /** How many were healthy when the scheduler was last asked to go on; at first unknown. */
        int healthy = -1;
    }

    private final Map<Id, Watch> watches = new TreeMap<>();

    /** Rings with the first of theirs. */
    private final Alarm alarm = new Alarm(Duration.ZERO);

    DeploymentWatcher(State state) {
        state.deployments().all().filter(Deployment::isActive).forEach(active -> watches.put(active.id(), new Watch()));
    }

    @Override
    public void follow(State state, Changes changes) {
        for (Change<Deployment> change : changes.deployments()) {
            Deployment deployment = change.latest();
            if (change.after() == null || !deployment.isActive()) {
                watches.remove(deployment.id());
                continue;
            }
            Watch watch = watches.computeIfAbsent(deployment.id(), _ -> new Watch());
            if (change.before() == null) watch.healthy = 0;
            lookSoon(watch);
        }
        if (watches.isEmpty()) return;
        for (Change<Allocation> change : changes.allocations()) {
            Id deployment = change.latest().deploymentId();
            Watch watch = deployment == null || counts(change.latest()) ? null : watches.get(deployment);
            if (watch != null) lookSoon(watch);
        }
    }

    private void lookSoon(Watch watch) {
        watch.alarm.ringSoon();
        alarm.ringBy(watch.alarm.next());
    }

    @Override
    public Instant run(Leader leader, Instant now) {
        if (!alarm.rings(now)) return alarm.next();
        try {
            new TreeMap<>(watches).forEach((id, watch) -> {
                if (watch.alarm.rings(now))
                    look(leader, leader.state().deployments().at(id), watch, now);
            });
        } finally {
            // A command that is refused must not cost the other deployments their wake-up.
            watches.values().forEach(watch -> alarm.ringBy(watch.alarm.next()));
        }
        return alarm.next();
    }

    private static void look(Leader leader, Deployment deployment, Watch watch, Instant now) {
        if (deployment.status() != Deployment.Status.RUNNING) return;
        List<Allocation> allocations = leader.state().allocationsIn(deployment);
        boolean canariesAreHealthy = true;
        for (var entry : deployment.taskGroups().entrySet()) {
            DeploymentGroup group = entry.getValue();
            if (hasDoneWhatItCan(entry.getKey(), group, allocations)) continue;
            canariesAreHealthy &= !group.awaitsPromotion();
            Instant deadline = deadlineOf(entry.getKey(), group, allocations);
            String failure = failureOf(group, deadline, now);
            if (failure != null) {
                leader.propose(new DeploymentCommand.FailDeployment(deployment.id(), failure, group.autoRevert()));
                return;
            }
            watch.alarm.ringBy(deadline);
        }
        int verdicts = deployment.taskGroups().values().stream()
                .mapToInt(DeploymentGroup::healthyAllocs)
                .sum();
        if (deployment.promotesItself() && canariesAreHealthy) {
            leader.propose(new DeploymentCommand.PromoteDeployment(deployment.id(), List.of()));
        } else if (verdicts != watch.healthy) {
            leader.propose(new DeploymentCommand.AdvanceDeployment(deployment.id()));
        }
        watch.healthy = verdicts;
    }

    /** All of it is healthy or, until it is promoted, all of its canaries are. No deadline applies to it then. */
    private static boolean hasDoneWhatItCan(String name, DeploymentGroup group, List<Allocation> allocations) {
        if (!group.awaitsPromotion()
                && allocations.stream().anyMatch(each -> each.taskGroup().equals(name) && staysUnhealthy(each)))
            return false;
        long healthy = allocations.stream()
                .filter(each -> each.taskGroup().equals(name) && counts(each) && each.isHealthy())
                .filter(each -> each.isCanary() || !group.awaitsPromotion())
                .count();
        return healthy >= (group.awaitsPromotion() ? group.desiredCanaries() : group.desiredTotal());
    }

    /** Those that joined the deployment later can make up its number, but not for one that holds a place and does not work. */
    private static boolean staysUnhealthy(Allocation allocation) {
        if (!allocation.isUnhealthy() || allocation.lineage().next() != null) return false;
        if (allocation.isLive()) return !allocation.isUnknown();
        return allocation.clientStatus() == ClientStatus.FAILED
                && (allocation.job().jobType() == JobType.SYSTEM || allocation.desiredStatus() == DesiredStatus.RUN);
    }

    /** A group that was done at its deadline, and has lost a healthy allocation since, has the whole time again. */
    private static Instant deadlineOf(String name, DeploymentGroup group, List<Allocation> allocations) {
        Instant deadline = group.requireProgressBy();
        if (deadline == null || group.progressDeadline().isZero()) return Instant.MAX;
        return allocations.stream()
                .filter(each -> each.taskGroup().equals(name) && each.isHealthy() && !counts(each))
                .map(Allocation::modifyTime)
                .filter(deadline::isBefore)
                .min(Instant::compareTo)
                .map(setback -> setback.plus(group.progressDeadline()))
                .orElse(deadline);
    }

    private static boolean counts(Allocation allocation) {
        return allocation.isLive() && !allocation.isSuperseded();
    }

    private static @Nullable String failureOf(DeploymentGroup group, Instant deadline, Instant now) {
        if (group.progressDeadline().isZero()) {
            return group.unhealthyAllocs() > 0 ? DeploymentCommand.UNHEALTHY_ALLOCATIONS : null;
        }
        return deadline.isAfter(now) ? null : "Failed due to progress deadline";
    }
}
