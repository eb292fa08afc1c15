package dev.caravan.scheduler.placement;

import dev.caravan.model.Glob;
import dev.caravan.model.constraint.Condition;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Operator;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeProfile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A test of a node's profile. Equal rules give equal answers, so that jobs can share them in the {@link RuleCache}. */
sealed interface NodeRule {
    String MISSING_VOLUMES = "missing compatible host volumes";

    Predicate<NodeProfile> compile();

    /** As the placement metrics name it. */
    String reason();

    /** The value of one side of a constraint on a node: text as it stands, or the property that it refers to. */
    static @Nullable String valueOf(String target, NodeProfile node) {
        return isReference(target) ? node.resolve(target.substring(2, target.length() - 1)) : target;
    }

    private static boolean isReference(String target) {
        return target.startsWith("${") && target.endsWith("}");
    }

    record InPool(String pool) implements NodeRule {
        @Override
        public Predicate<NodeProfile> compile() {
            return node -> NodePool.includes(pool, node);
        }

        @Override
        public String reason() {
            return "node pool " + pool;
        }
    }

    record InDatacenters(List<String> patterns) implements NodeRule {
        @Override
        public Predicate<NodeProfile> compile() {
            return node -> Glob.matchesAny(patterns, node.datacenter());
        }

        @Override
        public String reason() {
            return "datacenters " + patterns;
        }
    }

    record Compares(String left, Operator operator, String right, String reason) implements NodeRule {
        Compares(Constraint constraint) {
            this(constraint.lTarget(), constraint.operator(), constraint.rTarget(), constraint.toString());
        }

        Compares(Affinity affinity) {
            this(affinity.lTarget(), affinity.operator(), affinity.rTarget(), "affinity");
        }

        @Override
        public Predicate<NodeProfile> compile() {
            if (isReference(right)) return this::comparesTwoProperties;
            Condition condition = Condition.compile(operator, right);
            // Most nodes share their values, and a version or a pattern is dear to test.
            Map<@Nullable String, Boolean> answers = new HashMap<>();
            return node -> answers.computeIfAbsent(valueOf(left, node), condition::test);
        }

        private boolean comparesTwoProperties(NodeProfile node) {
            String value = valueOf(left, node);
            String other = valueOf(right, node);
            if (other == null) return operator == Operator.NOT_EQUAL && value != null;
            return Condition.compile(operator, other).test(value);
        }
    }

    record HasDriver(String name) implements NodeRule {
        @Override
        public Predicate<NodeProfile> compile() {
            return node -> {
                DriverInfo driver = node.drivers().get(name);
                return driver != null && driver.detected() && driver.healthy();
            };
        }

        @Override
        public String reason() {
            return "missing drivers";
        }
    }

    /** Such as "bridge" or "cni/NAME". */
    record HasNetworkMode(String mode) implements NodeRule {
        @Override
        public Predicate<NodeProfile> compile() {
            return node -> node.nodeResources().nodeNetworks().stream()
                    .anyMatch(network -> network.mode().equals(mode));
        }

        @Override
        public String reason() {
            return "missing network";
        }
    }

    record HasHostNetwork(String name, String port) implements NodeRule {
        @Override
        public Predicate<NodeProfile> compile() {
            return node -> node.nodeResources().nodeNetworks().stream()
                    .flatMap(network -> network.addresses().stream())
                    .anyMatch(address -> address.alias().equals(valueOf(name, node)));
        }

        @Override
        public String reason() {
            return "missing host network \"%s\" for port \"%s\"".formatted(name, port);
        }
    }

    record HasHostVolume(String name, boolean writable) implements NodeRule {
        @Override
        public Predicate<NodeProfile> compile() {
            return node -> {
                NodeProfile.HostVolume volume = node.hostVolumes().get(name);
                return volume != null && !(writable && volume.readOnly());
            };
        }

        @Override
        public String reason() {
            return MISSING_VOLUMES;
        }
    }

    /** For what no node offers yet. */
    record Unmet(String reason) implements NodeRule {
        @Override
        public Predicate<NodeProfile> compile() {
            return _ -> false;
        }
    }
}
