package dev.caravan.server.leader;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.OneTimeToken;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.Node;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.reconcile.Seats;
import dev.caravan.server.ServerSettings;
import dev.caravan.state.AclTables;
import dev.caravan.state.Changes;
import dev.caravan.state.Indexes;
import dev.caravan.state.Prerequisites;
import dev.caravan.state.State;
import dev.caravan.state.command.AclCommand;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.Command;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Forgets what ended long enough ago, and never anything whose loss would make the scheduler act. */
public final class GarbageCollector implements Duty {
    private static final int ROWS_PER_COMMAND = 20_000;

    private final ServerSettings.Retention retention;
    private Instant nextRun;

    GarbageCollector(ServerSettings.Retention retention, Instant now) {
        this.retention = retention;
        nextRun = now.plus(retention.interval());
    }

    @Override
    public void follow(State state, Changes changes) {}

    @Override
    public Instant run(Leader leader, Instant now) {
        if (now.isBefore(nextRun)) return nextRun;
        collect(leader, retention);
        nextRun = now.plus(retention.interval());
        return nextRun;
    }

    public static void collect(Leader leader, ServerSettings.Retention retention) {
        State state = leader.state();
        Sweep sweep = new Sweep(state, retention, leader.now());
        Set<JobKey> keys = new TreeSet<>(state.indexes().byJob().keySet());
        keys.addAll(state.jobs().rows().keySet());
        keys.removeAll(KeptRuns.in(state));
        Set<JobKey> reliedOn = Prerequisites.reliedOn(state);
        keys.removeAll(state.indexes().queues().byParent().keySet());
        for (JobKey key : keys) {
            sweep.visit(key, reliedOn.contains(key));
            if (sweep.size() < ROWS_PER_COMMAND) continue;
            leader.propose(sweep.command());
            sweep = new Sweep(state, retention, leader.now());
        }
        state.nodes().all().forEach(sweep::visit);
        leader.propose(sweep.command());
        collectTokens(leader, retention.expiredTokens());
    }

    private static void collectTokens(Leader leader, Duration kept) {
        AclTables acl = leader.state().acl();
        Instant now = leader.now();
        List<String> tokens = acl.tokens()
                .all()
                .filter(token -> token.hasExpired(now.minus(kept)))
                .map(AclToken::accessorId)
                .limit(ROWS_PER_COMMAND)
                .toList();
        if (!tokens.isEmpty()) leader.propose(new AclCommand.DeleteTokens(tokens));
        List<String> unused = acl.oneTimeTokens()
                .all()
                .filter(token -> token.expiresAt().isBefore(now))
                .map(OneTimeToken::oneTimeSecretId)
                .limit(ROWS_PER_COMMAND)
                .toList();
        if (!unused.isEmpty()) leader.propose(new AclCommand.DeleteOneTimeTokens(unused));
    }

    private static final class Sweep {
        private final State state;
        private final ServerSettings.Retention retention;
        private final Instant now;
        private final List<JobKey> jobs = new ArrayList<>();
        private final List<Id> evaluations = new ArrayList<>();
        private final List<Id> allocations = new ArrayList<>();
        private final List<Id> deployments = new ArrayList<>();
        private final List<Id> nodes = new ArrayList<>();

        Sweep(State state, ServerSettings.Retention retention, Instant now) {
            this.state = state;
            this.retention = retention;
            this.now = now;
        }

        void visit(Node node) {
            boolean gone = node.status() == Node.Status.DOWN
                    && isOld(Instant.ofEpochSecond(node.statusUpdatedAt()), retention.nodes())
                    && state.allocationsOn(node.id()).stream().noneMatch(Allocation::isUnknown);
            if (gone) nodes.add(node.id());
        }

        /** @param reliedOn another job comes after it, and must go on seeing how it ended */
        void visit(JobKey key, boolean reliedOn) {
            StoredJob stored = state.jobs().get(key);
            List<Allocation> all = state.allocationsOf(key);
            if (stored != null && !reliedOn && isFinished(stored, all)) {
                Indexes.OfJob members = state.indexes().of(key);
                jobs.add(key);
                allocations.addAll(members.allocations());
                evaluations.addAll(members.evaluations());
                deployments.addAll(members.deployments());
                return;
            }
            Set<@Nullable Id> inUse = new HashSet<>();
            for (Allocation allocation : all) {
                boolean needed = !allocation.clientStatus().hasEnded()
                        || allocation.mayLingerUntil().isAfter(now)
                        || (stored != null && matters(allocation, stored.inForceFor(allocation.spec())))
                        || !isOld(
                                allocation.modifyTime(),
                                retentionFor(allocation.job().jobType()));
                if (needed) {
                    inUse.add(allocation.origin().evalId());
                    inUse.add(allocation.deploymentId());
                } else {
                    allocations.add(allocation.id());
                }
            }
            for (Evaluation evaluation : state.evaluationsOf(key)) {
                if (evaluation.isOpen() || inUse.contains(evaluation.id())) continue;
                if (isOld(evaluation.modifyTime(), retentionFor(evaluation.type()))) evaluations.add(evaluation.id());
            }
            for (Deployment deployment : state.deploymentsOf(key)) {
                if (deployment.isActive() || inUse.contains(deployment.id()) || holdsBack(deployment, stored)) continue;
                if (isOld(deployment.modifyTime(), retention.deployments())) deployments.add(deployment.id());
            }
        }

        private static boolean matters(Allocation ended, JobSpec inForce) {
            return Seats.isHeldBy(ended, inForce) || explainsAGap(ended, inForce);
        }

        /** A failed allocation that nothing has replaced is the only sign of why a system job is missing from a node. */
        private static boolean explainsAGap(Allocation allocation, JobSpec inForce) {
            return allocation.clientStatus() == ClientStatus.FAILED
                    && allocation.lineage().next() == null
                    && allocation.spec().isSameVersionAs(inForce);
        }

        /** Without its failed deployment, the current version would be rolled out again. */
        private static boolean holdsBack(Deployment deployment, @Nullable StoredJob stored) {
            return stored != null
                    && deployment.status() == Deployment.Status.FAILED
                    && deployment.jobModifyIndex() == stored.spec().jobModifyIndex();
        }

        private boolean isFinished(StoredJob stored, List<Allocation> all) {
            return stored.status() == JobStatus.DEAD
                    && (stored.job().stop() || stored.job().jobType().isBatch())
                    && isOld(stored.modifyTime(), retention.jobs())
                    && state.indexes().of(stored.key()).openEvaluations() == 0
                    && all.stream()
                            .allMatch(allocation -> allocation.clientStatus().hasEnded())
                    && stored.versions().stream().allMatch(version -> version.tag() == null);
        }

        private Duration retentionFor(JobType type) {
            return type.isBatch() ? retention.batchEvaluations() : retention.evaluations();
        }

        private boolean isOld(Instant changed, Duration kept) {
            return !changed.plus(kept).isAfter(now);
        }

        int size() {
            return jobs.size() + evaluations.size() + allocations.size() + deployments.size();
        }

        Command command() {
            return new ClusterCommand.CollectGarbage(jobs, evaluations, allocations, deployments, nodes);
        }
    }
}
