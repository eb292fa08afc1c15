package dev.caravan.state.command;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.EventType;
import dev.caravan.state.Feature;
import dev.caravan.state.Refusal;
import dev.caravan.state.RestartTurns;
import dev.caravan.state.ServiceKey;
import dev.caravan.state.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The commands about allocations that are already placed. */
public sealed interface AllocationCommand extends Command {
    @Override
    default EventType eventType() {
        return EventType.ALLOCATION_UPDATE_DESIRED_STATUS;
    }

    /** What a node has to say. Reports about allocations that are gone, or are another node's, are dropped. */
    record ReportAllocations(Id node, Map<Id, AllocReport> reports) implements AllocationCommand {
        @Override
        public void apply(Transaction transaction) {
            Set<JobKey> inNeed = new TreeSet<>();
            Set<JobKey> reconnected = new TreeSet<>();
            new TreeMap<>(reports).forEach((id, report) -> {
                Allocation old = transaction.allocations().get(id);
                if (old == null || !old.nodeId().equals(node)) return;
                // A report that was long on its way is no sign of life. The node is asked again once it has registered.
                if (old.isUnknown() && !report.status().hasEnded() && !Nodes.isReady(transaction, node)) return;
                Allocation updated =
                        judged(transaction, old.withReport(accepted(old.report(), withOwnServices(id, report))));
                if (updated.equals(old)) return;
                if (old.isUnknown()) {
                    updated = Outages.reconnected(transaction, updated);
                    reconnected.add(old.jobKey());
                } else if (old.isLive() && needsSuccessor(updated)) {
                    inNeed.add(old.jobKey());
                }
                transaction.save(updated);
            });
            inNeed.removeAll(reconnected);
            Evaluations.wake(transaction, inNeed, Evaluation.Trigger.ALLOC_FAILURE, null);
            Evaluations.wake(transaction, reconnected, Evaluation.Trigger.RECONNECT, node);
        }

        /** A service's ID holds its allocation's. With any other, a node could replace or remove another's service. */
        private static AllocReport withOwnServices(Id allocation, AllocReport report) {
            List<ServiceInstance> own = report.services().stream()
                    .filter(service -> service.id().contains(allocation.toString()))
                    .toList();
            return own.size() == report.services().size() ? report : report.withServices(own);
        }

        /** An ending is final, since the scheduler has acted on it. What the tasks did afterwards is still of use. */
        private static AllocReport accepted(AllocReport old, AllocReport report) {
            if (!old.status().hasEnded() || old.status() == report.status()) return report;
            return old.status() == ClientStatus.LOST ? old.withTaskStates(report.taskStates()) : old;
        }

        private static Allocation judged(Transaction transaction, Allocation allocation) {
            if (allocation.isHealthy() || allocation.isUnhealthy()) return allocation;
            AllocReport.Health verdict = allocation.report().health();
            if (verdict != null && Objects.equals(verdict.deploymentId(), allocation.deploymentId())) {
                return Deployments.judge(transaction, allocation, verdict.healthy(), verdict.timestamp());
            }
            boolean failedInDeployment =
                    allocation.clientStatus() == ClientStatus.FAILED && allocation.deploymentId() != null;
            return failedInDeployment
                    ? Deployments.judge(transaction, allocation, false, transaction.now())
                    : allocation;
        }

        private static boolean needsSuccessor(Allocation allocation) {
            return switch (allocation.job().jobType()) {
                case SERVICE -> allocation.clientStatus().hasEnded();
                case BATCH -> allocation.clientStatus() == ClientStatus.FAILED;
                case SYSTEM, SYSBATCH -> false;
            };
        }

        @Override
        public EventType eventType() {
            return EventType.ALLOCATION_UPDATED;
        }
    }

    /** Has the scheduler stop one allocation and place a successor. */
    record StopAllocation(Id id, boolean noShutdownDelay) implements AllocationCommand {
        @Override
        public void apply(Transaction transaction) {
            Allocation allocation = transaction.allocations().require(id, "alloc");
            transaction.save(allocation.withIntent(allocation
                    .intent()
                    .with()
                    .migrate(true)
                    .noShutdownDelay(noShutdownDelay)
                    .build()));
            StoredJob stored = transaction.jobs().get(allocation.jobKey());
            JobSpec spec = stored == null ? allocation.spec() : stored.spec();
            Evaluations.request(transaction, spec, Evaluation.Trigger.ALLOC_STOP, 0);
        }
    }

    /** Has the scheduler move allocations off draining nodes. Batch work is stopped for good, not run again. */
    record DrainAllocations(List<Id> ids) implements AllocationCommand {
        @Override
        public void apply(Transaction transaction) {
            Set<JobKey> jobs = new TreeSet<>();
            for (Id id : ids) {
                Allocation allocation = transaction.allocations().require(id, "alloc");
                boolean isBatch = allocation.job().jobType().isBatch();
                transaction.save(allocation.withIntent(allocation
                        .intent()
                        .with()
                        .migrate(true)
                        .migrateDisablePlacement(isBatch)
                        .build()));
                jobs.add(allocation.jobKey());
            }
            Evaluations.wake(transaction, jobs, Evaluation.Trigger.NODE_DRAIN, null);
        }
    }

    /** See {@link dev.caravan.state.VolumeClaims}. A successor that waits for the node is placed anew. */
    record ReleaseVolumes(Id id) implements AllocationCommand {
        @Override
        public void apply(Transaction transaction) {
            Allocation allocation = transaction.allocations().require(id, "alloc");
            transaction.save(allocation.withLineage(allocation.lineage().withVolumesReleased(true)));
            Evaluations.wake(transaction, Set.of(allocation.jobKey()), Evaluation.Trigger.QUEUED_ALLOCS, null);
        }
    }

    /** Lets those of a job's allocations whose turn it is restart for a changed template. */
    record GrantRestartTurns(JobKey job) implements AllocationCommand {
        @Override
        public void apply(Transaction transaction) {
            for (RestartTurns turns : RestartTurns.of(transaction.before(), job)) {
                for (Allocation lapsed : turns.lapsed())
                    transaction.instruct(lapsed.withIntent(lapsed.intent().withRestartTurn(null)));
                for (Allocation next : turns.due()) {
                    Instant request =
                            requireNonNull(next.report().restartRequest()).since();
                    transaction.instruct(next.withIntent(next.intent().withRestartTurn(request)));
                }
            }
        }

        @Override
        public Feature feature() {
            return Feature.RESTART_TURNS;
        }
    }

    /** Takes a service out of the catalog for the rest of its allocation's life. */
    record DeleteService(String namespace, String name, String id) implements AllocationCommand {
        @Override
        public void apply(Transaction transaction) {
            ServiceRegistration service = transaction
                    .before()
                    .services()
                    .find(new ServiceKey(namespace, name, id))
                    .orElseThrow(() -> Refusal.notFound("service registration"));
            Allocation allocation = transaction.allocations().require(service.allocId(), "alloc");
            transaction.save(
                    allocation.withHiddenServices(Stream.concat(allocation.hiddenServices().stream(), Stream.of(id))
                            .toList()));
        }

        @Override
        public EventType eventType() {
            return EventType.ALLOCATION_UPDATED;
        }
    }
}
