package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.EventType;
import dev.caravan.state.Refusal;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import dev.caravan.state.Transaction;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The commands about the cluster as a whole: its settings, namespaces and node pools, and its garbage. */
public sealed interface ClusterCommand extends Command {
    /**
     * What a new leader brings from its configuration.
     *
     * @param scheduler applies only if none was ever set
     * @param firstKey null if the cluster has a key
     */
    record Initialize(SchedulerConfiguration scheduler, int trackedVersions, Settings.@Nullable RootKey firstKey)
            implements ClusterCommand {
        @Override
        public void apply(Transaction transaction) {
            new ConfigureScheduler(scheduler, null).applyIfUnset(transaction);
            Settings settings = transaction.settings().withTrackedVersions(trackedVersions);
            boolean needsKey = settings.rootKeys().isEmpty();
            transaction.save(needsKey && firstKey != null ? settings.withRootKeys(List.of(firstKey)) : settings);
        }
    }

    /** @param cas the modify index that must be current */
    record ConfigureScheduler(
            SchedulerConfiguration configuration, @Nullable Long cas) implements ClusterCommand {
        @Override
        public void apply(Transaction transaction) {
            SchedulerConfiguration old = transaction.settings().scheduler();
            if (cas != null && cas != old.modifyIndex()) {
                throw Refusal.conflict("the configuration's modify index is " + old.modifyIndex());
            }
            transaction.save(transaction
                    .settings()
                    .withScheduler(configuration
                            .with()
                            .createIndex(old.createIndex() == 0 ? transaction.index() : old.createIndex())
                            .modifyIndex(transaction.index())
                            .build()));
        }

        private void applyIfUnset(Transaction transaction) {
            if (transaction.settings().scheduler().createIndex() == 0) apply(transaction);
        }
    }

    /** The level never falls, since the state may by now hold what only that level understands. */
    record RaiseFeatureLevel(int level) implements ClusterCommand {
        @Override
        public void apply(Transaction transaction) {
            Settings settings = transaction.settings();
            if (level > settings.featureLevel()) transaction.save(settings.withFeatureLevel(level));
        }
    }

    /** @param cas the modify index that must be current */
    record ConfigureAutopilot(
            AutopilotConfiguration configuration, @Nullable Long cas) implements ClusterCommand {
        @Override
        public void apply(Transaction transaction) {
            AutopilotConfiguration old = transaction.settings().autopilot();
            long found = old == null ? 0 : old.modifyIndex();
            if (cas != null && cas != found) throw Refusal.conflict("the configuration's modify index is " + found);
            transaction.save(transaction
                    .settings()
                    .withAutopilot(configuration
                            .with()
                            .createIndex(old == null ? transaction.index() : old.createIndex())
                            .modifyIndex(transaction.index())
                            .build()));
        }
    }

    record PutNamespace(Namespace namespace) implements ClusterCommand {
        private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9-]{1,128}");

        @Override
        public void apply(Transaction transaction) {
            Naming.check("namespace", namespace.name(), NAME, namespace.description());
            if (!namespace.quota().isEmpty() && transaction.before().quotas().get(namespace.quota()) == null)
                throw Refusal.invalid("namespace \"%s\" uses nonexistent quota \"%s\""
                        .formatted(namespace.name(), namespace.quota()));
            Namespace.NodePoolConfiguration pools = namespace.nodePoolConfiguration();
            if (pools != null && !pools.allowed().isEmpty() && !pools.denied().isEmpty()) {
                throw Refusal.invalid("a namespace may list allowed or denied node pools, but not both");
            }
            Namespace old = transaction.namespaces().get(namespace.name());
            transaction
                    .namespaces()
                    .put(namespace
                            .with()
                            .createIndex(old == null ? transaction.index() : old.createIndex())
                            .modifyIndex(transaction.index())
                            .build());
        }
    }

    /** Its dead jobs go with it. */
    record DeleteNamespace(String name) implements ClusterCommand {
        @Override
        public void apply(Transaction transaction) {
            if (name.equals(Namespace.DEFAULT)) throw Refusal.invalid("can not delete default namespace");
            transaction.namespaces().require(name, "namespace");
            for (StoredJob stored : transaction.before().jobsIn(name, "").toList()) {
                if (stored.status() != JobStatus.DEAD) {
                    throw Refusal.invalid("namespace \"%s\" has non-terminal jobs, such as \"%s\""
                            .formatted(name, stored.job().id()));
                }
                transaction.jobs().remove(stored.key());
            }
            if (transaction.before().variablesUnder(name, "").findAny().isPresent()) {
                throw Refusal.invalid("namespace \"%s\" has variables associated with it".formatted(name));
            }
            if (transaction
                    .before()
                    .volumes()
                    .all()
                    .anyMatch(volume -> volume.namespace().equals(name))) {
                throw Refusal.invalid("namespace \"%s\" has host volumes".formatted(name));
            }
            transaction.namespaces().remove(name);
        }
    }

    record PutNodePool(NodePool pool) implements ClusterCommand {
        private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_-]{1,128}");

        @Override
        public void apply(Transaction transaction) {
            Naming.check("node pool", pool.name(), NAME, pool.description());
            if (pool.isBuiltIn()) {
                throw Refusal.invalid("modifying node pool \"%s\" is not allowed".formatted(pool.name()));
            }
            NodePool.SchedulerOverrides overrides = pool.schedulerConfiguration();
            if (overrides != null && !List.of("", "binpack", "spread").contains(overrides.schedulerAlgorithm())) {
                throw Refusal.invalid("the scheduler algorithm must be \"binpack\" or \"spread\", not \"%s\""
                        .formatted(overrides.schedulerAlgorithm()));
            }
            NodePool old = transaction.nodePools().get(pool.name());
            transaction
                    .nodePools()
                    .put(pool.with()
                            .createIndex(old == null ? transaction.index() : old.createIndex())
                            .modifyIndex(transaction.index())
                            .build());
        }

        @Override
        public EventType eventType() {
            return EventType.NODE_POOL_UPSERTED;
        }
    }

    record DeleteNodePool(String name) implements ClusterCommand {
        @Override
        public void apply(Transaction transaction) {
            State state = transaction.before();
            if (transaction.nodePools().require(name, "node pool").isBuiltIn()) {
                throw Refusal.invalid("deleting node pool \"%s\" is not allowed".formatted(name));
            }
            if (state.nodes().all().anyMatch(node -> node.profile().nodePool().equals(name))) {
                throw Refusal.invalid("node pool \"%s\" has nodes".formatted(name));
            }
            if (state.jobs()
                    .all()
                    .anyMatch(stored -> stored.status() != JobStatus.DEAD
                            && stored.job().nodePool().equals(name))) {
                throw Refusal.invalid("node pool \"%s\" has non-terminal jobs".formatted(name));
            }
            transaction.nodePools().remove(name);
        }

        @Override
        public EventType eventType() {
            return EventType.NODE_POOL_DELETED;
        }
    }

    /** Forgets rows that the leader found to be finished. */
    record CollectGarbage(
            List<JobKey> jobs, List<Id> evaluations, List<Id> allocations, List<Id> deployments, List<Id> nodes)
            implements ClusterCommand {
        @Override
        public void apply(Transaction transaction) {
            jobs.forEach(transaction.jobs()::remove);
            evaluations.forEach(transaction.evaluations()::remove);
            allocations.forEach(transaction.allocations()::remove);
            deployments.forEach(transaction.deployments()::remove);
            nodes.forEach(transaction.nodes()::remove);
        }
    }
}
