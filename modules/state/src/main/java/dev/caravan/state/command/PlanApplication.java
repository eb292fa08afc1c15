package dev.caravan.state.command;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.Intent;
import dev.caravan.model.alloc.Lineage;
import dev.caravan.model.alloc.LineageBuilder;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentBuilder;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.NodeUsage;
import dev.caravan.state.Refusal;
import dev.caravan.state.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a plan's changes to allocations and to the deployment. The scheduler planned on this very state, so the
 * checks here fail only if it has a bug; they keep such a bug from over-committing a node.
 */
final class PlanApplication {
    private static final int RESCHEDULES_KEPT = 5;

    private final Transaction transaction;
    private final Plan plan;
    private final Map<Id, NodeUsage> usage = new HashMap<>();
    private final Set<JobKey> preemptedJobs = new TreeSet<>();
    private @Nullable Deployment deployment;

    PlanApplication(Transaction transaction, Plan plan) {
        this.transaction = transaction;
        this.plan = plan;
    }

    /** Returns the ID of the job's active deployment, if it has one. */
    @Nullable
    Id apply() {
        Deployment found = transaction
                .before()
                .latestDeployment(plan.job())
                .filter(Deployment::isActive)
                .orElse(null);
        deployment = plan.newDeployment().isEmpty() ? found : startDeployment();

        for (Plan.Stop stop : plan.stops()) {
            for (Id id : stop.allocations()) transaction.instruct(ended(id, DesiredStatus.STOP, stop.reason()));
        }
        plan.resumed().forEach(this::resume);
        plan.inPlace().forEach(this::updateInPlace);
        // One placement may use what another's victims leave over, so all evictions come first.
        for (Plan.Batch batch : plan.batches()) {
            for (Plan.Placement placement : batch.placements())
                placement.preempts().forEach(this::evict);
        }
        plan.batches().forEach(this::place);
        plan.postponed().forEach(this::postpone);
        Evaluations.wake(transaction, preemptedJobs, Evaluation.Trigger.PREEMPTION, null);

        Deployment active = deployment;
        if (active == null) return null;
        if (plan.completesDeployment()) {
            Deployments.end(transaction, active, Deployment.Status.SUCCESSFUL, "Deployment completed successfully");
            JobHistory.amend(transaction, job(), job().current().withStable(true));
        } else if (!active.equals(found)) {
            transaction.save(active);
        }
        return active.id();
    }

    private StoredJob job() {
        return transaction.jobs().require(plan.job(), "job");
    }

    private Allocation allocation(Id id) {
        return transaction.allocations().require(id, "alloc");
    }

    private Deployment startDeployment() {
        JobSpec spec = job().spec();
        return DeploymentBuilder.builder()
                .id(transaction.newId())
                .namespace(plan.job().namespace())
                .jobId(plan.job().id())
                .jobVersion(spec.version())
                .jobModifyIndex(spec.jobModifyIndex())
                .jobCreateIndex(spec.createIndex())
                .taskGroups(plan.newDeployment())
                .evalPriority(transaction
                        .evaluations()
                        .require(plan.evaluations().getFirst(), "eval")
                        .priority())
                .createIndex(transaction.index())
                .createTime(transaction.now())
                .build()
                .running();
    }

    private NodeUsage usageOf(Id node) {
        NodeUsage changed = usage.get(node);
        return changed != null ? changed : transaction.before().usageOf(node);
    }

    private Allocation ended(Id id, DesiredStatus how, String why) {
        Allocation allocation = allocation(id);
        if (allocation.isLive())
            usage.put(allocation.nodeId(), usageOf(allocation.nodeId()).minus(allocation.resources()));
        // No node will say that it has ended.
        if (allocation.isUnknown() && !Nodes.isReady(transaction, allocation.nodeId()))
            allocation = Outages.lost(transaction, allocation);
        return allocation.withIntent(allocation.intent().ending(how, why));
    }

    private void resume(Id id) {
        Allocation original = allocation(id);
        transaction.save(original.withLineage(original.lineage().withNext(null)));
    }

    private void evict(Id id) {
        Allocation victim = ended(id, DesiredStatus.EVICT, "");
        transaction.instruct(victim);
        preemptedJobs.add(victim.jobKey());
    }

    private void updateInPlace(Id id) {
        Allocation old = allocation(id);
        Allocation.Origin origin = old.origin();
        AllocationBuilder updated = old.with()
                .spec(job().spec())
                .origin(new Allocation.Origin(
                        plan.evaluations().getFirst(), origin.metrics(), origin.createIndex(), origin.createTime()));
        Id joined = deploymentOf(old.taskGroup());
        if (joined != null) {
            updated.deploymentId(joined).deploymentStatus(null);
            countInDeployment(old.taskGroup(), 1, List.of());
        }
        transaction.instruct(updated.build());
    }

    private @Nullable Id deploymentOf(String group) {
        return deployment != null && deployment.taskGroups().containsKey(group) ? deployment.id() : null;
    }

    private void countInDeployment(String name, int placed, List<Id> canaries) {
        Instant now = transaction.now();
        deployment = requireNonNull(deployment).withGroup(name, group -> {
            // A deadline that has passed belongs to a group that was done, and now has work again.
            Instant due = group.requireProgressBy();
            return (due == null || due.isBefore(now) ? group.progressedAt(now) : group)
                    .with()
                    .placedAllocs(group.placedAllocs() + placed)
                    .placedCanaries(Stream.concat(group.placedCanaries().stream(), canaries.stream())
                            .toList())
                    .build();
        });
    }

    private void place(Plan.Batch batch) {
        long index = transaction.index();
        Id joined = batch.versionOf() == null ? deploymentOf(batch.group()) : null;
        AllocationBuilder sibling = AllocationBuilder.builder()
                .spec(
                        batch.versionOf() == null
                                ? job().spec()
                                : allocation(batch.versionOf()).spec())
                .taskGroup(batch.group())
                .origin(new Allocation.Origin(plan.evaluations().getFirst(), batch.metrics(), index, transaction.now()))
                .intent(Intent.RUN)
                .report(AllocReport.PENDING)
                .deploymentId(joined)
                .hiddenServices(List.of())
                .outages(List.of())
                .allocModifyIndex(index)
                .modifyIndex(index)
                .modifyTime(transaction.now());
        List<Id> canaries = new ArrayList<>();
        for (Plan.Placement placement : batch.placements()) {
            Id id = transaction.newId();
            NodeProfile node = book(placement);
            transaction
                    .allocations()
                    .add(sibling.id(id)
                            .index(placement.index())
                            .nodeId(node.id())
                            .nodeName(node.name())
                            .resources(placement.resources())
                            .score(placement.score())
                            .lineage(link(id, placement))
                            .deploymentStatus(placement.canary() ? new DeploymentStatus(null, null, true, index) : null)
                            .build());
            if (placement.canary()) canaries.add(id);
        }
        if (joined != null) countInDeployment(batch.group(), batch.placements().size(), canaries);
    }

    private NodeProfile book(Plan.Placement placement) {
        Node node = transaction.nodes().require(placement.node(), "node");
        NodeUsage used = usageOf(node.id()).plusIfItFits(placement.resources(), node.profile());
        if (used == null || !node.takesNewWork()) {
            throw Refusal.conflict("the plan puts more on node %s than it can take".formatted(node.id()));
        }
        usage.put(node.id(), used);
        return node.profile();
    }

    /** Points the predecessor and the victims at a new allocation, and returns its own lineage. */
    private Lineage link(Id id, Plan.Placement placement) {
        if (placement.previous() == null && placement.preempts().isEmpty()) return Lineage.NONE;
        for (Id victimId : placement.preempts()) {
            Allocation victim = allocation(victimId);
            transaction.save(victim.with()
                    .intent(victim.intent().withDescription("Preempted by alloc ID " + id))
                    .lineage(victim.lineage().withPreemptedBy(id))
                    .build());
        }
        LineageBuilder lineage =
                Lineage.NONE.with().previous(placement.previous()).preempted(placement.preempts());
        if (placement.previous() != null) {
            Allocation previous = allocation(placement.previous());
            transaction.save(previous.withLineage(previous.lineage().withNext(id)));
            if (placement.rescheduleDelay() != null)
                lineage.reschedules(reschedules(previous, placement.rescheduleDelay()));
        }
        return lineage.build();
    }

    /** Keeps as many as the policy looks back on. */
    private List<Lineage.RescheduleEvent> reschedules(Allocation failed, Duration delay) {
        List<Lineage.RescheduleEvent> events = new ArrayList<>(failed.lineage().reschedules());
        events.add(new Lineage.RescheduleEvent(transaction.now(), failed.id(), failed.nodeId(), delay));
        ReschedulePolicy policy = job().job()
                .group(failed.taskGroup())
                .map(TaskGroup::reschedulePolicy)
                .orElse(null);
        int kept = Math.max(RESCHEDULES_KEPT, policy == null ? 0 : policy.attempts());
        return List.copyOf(events.subList(Math.max(0, events.size() - kept), events.size()));
    }

    private void postpone(Plan.Postponement postponement) {
        Evaluation followup = Evaluations.draft(transaction, job().spec(), Evaluation.Trigger.ALLOC_FAILURE)
                .statusDescription("created for delayed rescheduling")
                .waitUntil(postponement.until())
                .previousEval(plan.evaluations().getFirst())
                .build();
        transaction.evaluations().add(followup);
        for (Id id : postponement.allocations()) {
            Allocation failed = allocation(id);
            // Its modify time stays, since the delay counts from that if the node gave no usable time.
            transaction
                    .allocations()
                    .put(failed.withLineage(failed.lineage().withFollowupEvalId(followup.id()))
                            .withModifyIndex(transaction.index()));
        }
    }
}
