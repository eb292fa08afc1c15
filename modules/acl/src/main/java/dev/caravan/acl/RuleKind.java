package dev.caravan.acl;

import static dev.caravan.acl.Capability.ALLOC_EXEC;
import static dev.caravan.acl.Capability.ALLOC_LIFECYCLE;
import static dev.caravan.acl.Capability.CSI_LIST_VOLUME;
import static dev.caravan.acl.Capability.CSI_MOUNT_VOLUME;
import static dev.caravan.acl.Capability.CSI_READ_VOLUME;
import static dev.caravan.acl.Capability.CSI_WRITE_VOLUME;
import static dev.caravan.acl.Capability.DISPATCH_JOB;
import static dev.caravan.acl.Capability.HOST_VOLUME_CREATE;
import static dev.caravan.acl.Capability.HOST_VOLUME_DELETE;
import static dev.caravan.acl.Capability.HOST_VOLUME_READ;
import static dev.caravan.acl.Capability.HOST_VOLUME_REGISTER;
import static dev.caravan.acl.Capability.HOST_VOLUME_WRITE;
import static dev.caravan.acl.Capability.LIST_JOBS;
import static dev.caravan.acl.Capability.LIST_SCALING_POLICIES;
import static dev.caravan.acl.Capability.PARSE_JOB;
import static dev.caravan.acl.Capability.READ_FS;
import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.acl.Capability.READ_JOB_SCALING;
import static dev.caravan.acl.Capability.READ_LOGS;
import static dev.caravan.acl.Capability.READ_SCALING_POLICY;
import static dev.caravan.acl.Capability.SCALE_JOB;
import static dev.caravan.acl.Capability.SUBMIT_JOB;
import static dev.caravan.acl.Capability.SUBMIT_RECOMMENDATION;
import static dev.caravan.acl.ClusterRight.AGENT_READ;
import static dev.caravan.acl.ClusterRight.AGENT_WRITE;
import static dev.caravan.acl.ClusterRight.KEYRING_DELETE;
import static dev.caravan.acl.ClusterRight.KEYRING_READ;
import static dev.caravan.acl.ClusterRight.KEYRING_ROTATE;
import static dev.caravan.acl.ClusterRight.LICENSE_READ;
import static dev.caravan.acl.ClusterRight.NODE_READ;
import static dev.caravan.acl.ClusterRight.NODE_WRITE;
import static dev.caravan.acl.ClusterRight.OPERATOR_READ;
import static dev.caravan.acl.ClusterRight.OPERATOR_WRITE;
import static dev.caravan.acl.ClusterRight.PLUGIN_LIST;
import static dev.caravan.acl.ClusterRight.PLUGIN_READ;
import static dev.caravan.acl.ClusterRight.QUOTA_READ;
import static dev.caravan.acl.ClusterRight.QUOTA_WRITE;
import static dev.caravan.acl.ClusterRight.SENTINEL_DELETE;
import static dev.caravan.acl.ClusterRight.SENTINEL_READ;
import static dev.caravan.acl.ClusterRight.SENTINEL_SUBMIT;
import static dev.caravan.acl.ClusterRight.SNAPSHOT_SAVE;

import dev.caravan.model.codec.WireNames;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One kind of block in a policy.
 *
 * @param shorthands what each value of {@code policy} stands for
 * @param listable what {@code capabilities} may hold
 * @param implied the rights that come with another
 */
record RuleKind<R extends Enum<R>>(
        String block, Map<String, Set<R>> shorthands, Set<R> listable, Map<R, Set<R>> implied) {
    private static final Set<Capability> READING = EnumSet.of(
            LIST_JOBS,
            PARSE_JOB,
            READ_JOB,
            CSI_LIST_VOLUME,
            CSI_READ_VOLUME,
            READ_JOB_SCALING,
            LIST_SCALING_POLICIES,
            READ_SCALING_POLICY,
            HOST_VOLUME_READ);
    private static final Set<Capability> WRITING = EnumSet.of(
            SCALE_JOB,
            SUBMIT_JOB,
            DISPATCH_JOB,
            READ_LOGS,
            READ_FS,
            ALLOC_EXEC,
            ALLOC_LIFECYCLE,
            CSI_MOUNT_VOLUME,
            CSI_WRITE_VOLUME,
            SUBMIT_RECOMMENDATION,
            HOST_VOLUME_CREATE);
    private static final Set<Capability> SCALING = EnumSet.of(
            LIST_SCALING_POLICIES, READ_SCALING_POLICY, READ_JOB_SCALING, SCALE_JOB, READ_JOB, SUBMIT_RECOMMENDATION);
    private static final Set<ClusterRight> OPERATING =
            EnumSet.of(SNAPSHOT_SAVE, LICENSE_READ, KEYRING_READ, KEYRING_ROTATE, KEYRING_DELETE);

    static final RuleKind<Capability> NAMESPACE = new RuleKind<>(
            "namespace",
            Map.of("read", READING, "write", union(READING, WRITING), "scale", SCALING),
            EnumSet.allOf(Capability.class),
            Map.of(
                    HOST_VOLUME_WRITE,
                            EnumSet.of(HOST_VOLUME_REGISTER, HOST_VOLUME_CREATE, HOST_VOLUME_DELETE, HOST_VOLUME_READ),
                    HOST_VOLUME_REGISTER, EnumSet.of(HOST_VOLUME_CREATE, HOST_VOLUME_READ),
                    HOST_VOLUME_CREATE, EnumSet.of(HOST_VOLUME_READ)));
    static final RuleKind<VariableRight> PATH = new RuleKind<>(
            "path",
            Map.of(),
            EnumSet.allOf(VariableRight.class),
            Map.of(VariableRight.READ, EnumSet.of(VariableRight.LIST)));
    static final RuleKind<PoolRight> NODE_POOL = readWrite(
            "node_pool", EnumSet.of(PoolRight.READ), EnumSet.allOf(PoolRight.class), EnumSet.allOf(PoolRight.class));
    static final RuleKind<MountRight> HOST_VOLUME = readWrite(
            "host_volume",
            EnumSet.of(MountRight.MOUNT_READONLY),
            EnumSet.allOf(MountRight.class),
            EnumSet.allOf(MountRight.class));
    static final RuleKind<ClusterRight> NODE =
            readWrite("node", EnumSet.of(NODE_READ), EnumSet.of(NODE_WRITE), Set.of());
    static final RuleKind<ClusterRight> AGENT =
            readWrite("agent", EnumSet.of(AGENT_READ), EnumSet.of(AGENT_WRITE), Set.of());
    static final RuleKind<ClusterRight> QUOTA =
            readWrite("quota", EnumSet.of(QUOTA_READ), EnumSet.of(QUOTA_WRITE), Set.of());
    static final RuleKind<ClusterRight> OPERATOR = readWrite(
            "operator",
            EnumSet.of(OPERATOR_READ, LICENSE_READ, KEYRING_READ),
            union(EnumSet.of(OPERATOR_WRITE), OPERATING),
            OPERATING);
    static final RuleKind<ClusterRight> SENTINEL = readWrite(
            "sentinel",
            EnumSet.of(SENTINEL_READ),
            EnumSet.of(SENTINEL_SUBMIT, SENTINEL_DELETE),
            EnumSet.of(SENTINEL_READ, SENTINEL_SUBMIT, SENTINEL_DELETE));
    static final RuleKind<ClusterRight> PLUGIN = new RuleKind<>(
            "plugin",
            Map.of(
                    "list",
                    EnumSet.of(PLUGIN_LIST),
                    "read",
                    EnumSet.of(PLUGIN_LIST, PLUGIN_READ),
                    "write",
                    EnumSet.of(PLUGIN_LIST, PLUGIN_READ)),
            Set.of(),
            Map.of());

    private static <R extends Enum<R>> RuleKind<R> readWrite(
            String block, Set<R> reading, Set<R> writing, Set<R> listable) {
        return new RuleKind<>(block, Map.of("read", reading, "write", union(reading, writing)), listable, Map.of());
    }

    private static <R extends Enum<R>> Set<R> union(Set<R> some, Set<R> more) {
        Set<R> all = EnumSet.copyOf(some);
        all.addAll(more);
        return all;
    }

    List<String> policyNames() {
        return Stream.concat(shorthands.keySet().stream().sorted(), Stream.of(Policy.DENY))
                .toList();
    }

    List<String> capabilityNames() {
        return Stream.concat(listable.stream().map(WireNames::of), Stream.of(Policy.DENY))
                .toList();
    }

    /** The capabilities that a rule has, whether it lists them or not. */
    List<String> spellOut(String policy, List<String> capabilities) {
        Grant<R> grant = grant(policy, capabilities);
        if (grant.denies()) return listable.isEmpty() ? List.of() : List.of(Policy.DENY);
        return listable.stream()
                .filter(grant.rights()::contains)
                .map(WireNames::of)
                .toList();
    }

    Grant<R> grant(String policy, List<String> capabilities) {
        if (policy.equals(Policy.DENY) || capabilities.contains(Policy.DENY)) return Grant.denial();
        Set<R> rights = new HashSet<>(shorthands.getOrDefault(policy, Set.of()));
        for (R right : listable) {
            if (!capabilities.contains(WireNames.of(right))) continue;
            rights.add(right);
            rights.addAll(implied.getOrDefault(right, Set.of()));
        }
        return Grant.of(rights);
    }
}
