package dev.caravan.state.command;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentGroup;
import dev.caravan.state.EventType;
import dev.caravan.state.Refusal;
import dev.caravan.state.Transaction;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The commands that steer an active deployment. Each ends with an evaluation, unless it pauses. */
public sealed interface DeploymentCommand extends Command {
    String UNHEALTHY_ALLOCATIONS = "Failed due to unhealthy allocations";

    @Override
    default EventType eventType() {
        return EventType.DEPLOYMENT_STATUS_UPDATE;
    }

    record PauseDeployment(Id id, boolean pause) implements DeploymentCommand {
        @Override
        public void apply(Transaction transaction) {
            Deployment deployment = Deployments.active(transaction, id, pause ? "pause" : "resume");
            if (pause) {
                transaction.save(deployment
                        .with()
                        .status(Deployment.Status.PAUSED)
                        .statusDescription("Deployment is paused")
                        .build());
                return;
            }
            // The time spent paused does not count against the progress deadline.
            transaction.save(
                    withFreshDeadlines(deployment, deployment.taskGroups().keySet(), transaction)
                            .running());
            Deployments.evaluate(transaction, deployment);
        }
    }

    /** @param revert go back to the job's latest stable version */
    record FailDeployment(Id id, String reason, boolean revert) implements DeploymentCommand {
        @Override
        public void apply(Transaction transaction) {
            Deployments.fail(transaction, Deployments.active(transaction, id, "fail"), reason, revert);
        }
    }

    /** More allocations are healthy, so the scheduler may go on. */
    record AdvanceDeployment(Id id) implements DeploymentCommand {
        @Override
        public void apply(Transaction transaction) {
            Deployments.evaluate(transaction, Deployments.active(transaction, id, "advance"));
        }

        @Override
        public EventType eventType() {
            return EventType.EVALUATION_UPDATED;
        }
    }

    /** @param groups none for all */
    record PromoteDeployment(Id id, List<String> groups) implements DeploymentCommand {
        @Override
        public void apply(Transaction transaction) {
            Deployment deployment = Deployments.active(transaction, id, "promote");
            Set<String> promoted = chosenGroups(deployment);
            List<Allocation> canaries = transaction.before().allocationsIn(deployment).stream()
                    .filter(allocation -> allocation.isCanary() && promoted.contains(allocation.taskGroup()))
                    .toList();
            for (String name : promoted) {
                requireHealthy(name, requireNonNull(deployment.taskGroups().get(name)), canaries);
                deployment = deployment.withGroup(name, group -> group.withPromoted(true));
            }
            for (Allocation canary : canaries) {
                DeploymentStatus status = requireNonNull(canary.deploymentStatus());
                transaction.instruct(canary.withDeploymentStatus(
                        new DeploymentStatus(status.healthy(), status.timestamp(), false, transaction.index())));
            }
            deployment = withFreshDeadlines(deployment, promoted, transaction);
            transaction.save(deployment.status() == Deployment.Status.RUNNING ? deployment.running() : deployment);
            Deployments.evaluate(transaction, deployment);
        }

        private Set<String> chosenGroups(Deployment deployment) {
            for (String name : groups) {
                if (deployment.taskGroups().containsKey(name)) continue;
                throw Refusal.invalid("the deployment has no task group \"%s\"".formatted(name));
            }
            Set<String> chosen = new TreeSet<>();
            deployment.taskGroups().forEach((name, group) -> {
                if (group.awaitsPromotion() && (groups.isEmpty() || groups.contains(name))) chosen.add(name);
            });
            if (chosen.isEmpty()) throw Refusal.invalid("no canaries to promote");
            return chosen;
        }

        private static void requireHealthy(String name, DeploymentGroup group, List<Allocation> canaries) {
            long healthy = canaries.stream()
                    .filter(canary -> canary.taskGroup().equals(name) && canary.isLive() && canary.isHealthy())
                    .filter(canary -> !canary.isSuperseded())
                    .count();
            if (healthy >= group.desiredCanaries()) return;
            throw Refusal.invalid("Task group \"%s\" has %d/%d healthy allocations"
                    .formatted(name, healthy, group.desiredCanaries()));
        }

        @Override
        public EventType eventType() {
            return EventType.DEPLOYMENT_PROMOTION;
        }
    }

    /** An operator's verdict. One unhealthy allocation fails the deployment. */
    record SetAllocationHealth(Id id, List<Id> healthy, List<Id> unhealthy) implements DeploymentCommand {
        @Override
        public void apply(Transaction transaction) {
            Deployments.active(transaction, id, "set health of allocations for a");
            if (healthy.isEmpty() && unhealthy.isEmpty()) {
                throw Refusal.invalid("must specify at least one healthy/unhealthy allocation ID");
            }
            healthy.forEach(allocation -> judge(transaction, allocation, true));
            unhealthy.forEach(allocation -> judge(transaction, allocation, false));
            Deployment deployment = transaction.deployments().require(id, "deployment");
            if (unhealthy.isEmpty()) {
                Deployments.evaluate(transaction, deployment);
                return;
            }
            boolean revert = unhealthy.stream()
                    .map(allocation -> transaction
                            .allocations()
                            .require(allocation, "alloc")
                            .taskGroup())
                    .anyMatch(group ->
                            requireNonNull(deployment.taskGroups().get(group)).autoRevert());
            Deployments.fail(transaction, deployment, UNHEALTHY_ALLOCATIONS, revert);
        }

        private void judge(Transaction transaction, Id allocationId, boolean verdict) {
            Allocation allocation = transaction.allocations().require(allocationId, "alloc " + allocationId);
            if (!id.equals(allocation.deploymentId())) {
                throw Refusal.invalid("alloc %s is not part of deployment %s".formatted(allocationId, id));
            }
            transaction.save(Deployments.judge(transaction, allocation, verdict, transaction.now()));
        }

        @Override
        public EventType eventType() {
            return EventType.DEPLOYMENT_ALLOC_HEALTH;
        }
    }

    private static Deployment withFreshDeadlines(Deployment deployment, Set<String> groups, Transaction transaction) {
        Deployment result = deployment;
        for (String name : groups) {
            result = result.withGroup(
                    name, group -> group.requireProgressBy() == null ? group : group.progressedAt(transaction.now()));
        }
        return result;
    }
}
