package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.JobVersion;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Refusal;
import dev.caravan.state.Transaction;
import java.time.Instant;

/** The steps in a deployment's life that several commands share. */
final class Deployments {
    static final String JOB_STOPPED = "Cancelled because job is stopped";

    private Deployments() {}

    static Deployment active(Transaction transaction, Id id, String verb) {
        Deployment deployment = transaction.deployments().require(id, "deployment");
        if (!deployment.isActive()) throw Refusal.invalid("can't %s terminal deployment".formatted(verb));
        return deployment;
    }

    static void cancel(Transaction transaction, JobKey job, String reason) {
        transaction
                .before()
                .latestDeployment(job)
                .map(latest -> transaction.deployments().require(latest.id(), "deployment"))
                .filter(Deployment::isActive)
                .ifPresent(active -> end(transaction, active, Deployment.Status.CANCELLED, reason));
    }

    static void end(Transaction transaction, Deployment deployment, Deployment.Status status, String description) {
        transaction.save(
                deployment.with().status(status).statusDescription(description).build());
    }

    /** Fails a deployment and, with {@code revert}, goes back to the job's latest stable version. */
    static void fail(Transaction transaction, Deployment deployment, String reason, boolean revert) {
        StoredJob stored = transaction.jobs().require(deployment.jobKey(), "job");
        JobVersion stable = stored.versions().stream()
                .filter(JobVersion::stable)
                .findFirst()
                .orElse(null);
        String description = reason;
        boolean reverts = false;
        if (revert && stable == null) {
            description += " - no stable job version to auto revert to";
        } else if (revert && stable != null) {
            reverts = !stable.spec().job().equals(stored.job());
            description += (reverts
                            ? " - rolling back to job version %d"
                            : " - not rolling back to stable job version %d as current job has same specification")
                    .formatted(stable.spec().version());
        }
        end(transaction, deployment, Deployment.Status.FAILED, description);
        if (reverts && stable != null) {
            JobHistory.add(transaction, stable.spec().job(), stable.submission());
            // Going back to what worked waits for no other job.
            transaction.save(
                    transaction.jobs().require(deployment.jobKey(), "job").withHold(null));
        }
        evaluate(transaction, deployment);
    }

    static void evaluate(Transaction transaction, Deployment deployment) {
        JobSpec spec = transaction.jobs().require(deployment.jobKey(), "job").spec();
        transaction
                .evaluations()
                .add(Evaluations.draft(transaction, spec, Evaluation.Trigger.DEPLOYMENT_WATCHER)
                        .deploymentId(deployment.id())
                        .priority(deployment.evalPriority())
                        .build());
    }

    /** Counts a verdict in the allocation's deployment, and returns the allocation with it, not saved yet. */
    static Allocation judge(Transaction transaction, Allocation allocation, boolean healthy, Instant when) {
        Id id = allocation.deploymentId();
        Deployment deployment = id == null ? null : transaction.deployments().get(id);
        if (deployment != null && deployment.isActive()) {
            int gained = (healthy ? 1 : 0) - (allocation.isHealthy() ? 1 : 0);
            int lost = (healthy ? 0 : 1) - (allocation.isUnhealthy() ? 1 : 0);
            transaction.save(deployment.withGroup(
                    allocation.taskGroup(),
                    group -> (gained > 0 ? group.progressedAt(transaction.now()) : group)
                            .with()
                            .healthyAllocs(group.healthyAllocs() + gained)
                            .unhealthyAllocs(group.unhealthyAllocs() + lost)
                            .build()));
        }
        return allocation.withDeploymentStatus(
                new DeploymentStatus(healthy, when, allocation.isCanary(), transaction.index()));
    }
}
