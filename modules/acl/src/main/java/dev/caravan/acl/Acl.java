package dev.caravan.acl;

import dev.caravan.model.Glob;
import dev.caravan.model.acl.Claims;
import dev.caravan.model.namespace.Namespace;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that someone may do: some policies, merged. Immutable, and cheap to ask. */
public final class Acl {
    public static final Acl NOTHING = of(List.of());
    public static final Acl MANAGEMENT = new Acl(true, List.of(), null);

    /** Parts a namespace from a variable's path. Neither holds it, so a glob in one cannot match into the other. */
    private static final char APART = '\0';

    private final boolean management;
    private final Claims.@Nullable OfWorkload workload;
    private final Grants<Capability> namespaces = new Grants<>();
    private final Grants<VariableRight> variables = new Grants<>();
    private final Grants<PoolRight> nodePools = new Grants<>();
    private final Grants<MountRight> hostVolumes = new Grants<>();
    private final Grants<ClusterRight> cluster = new Grants<>();

    private Acl(boolean management, List<Policy> policies, Claims.@Nullable OfWorkload workload) {
        this.management = management;
        this.workload = workload;
        policies.forEach(this::add);
    }

    public static Acl of(List<Policy> policies) {
        return new Acl(false, policies, null);
    }

    /** With no policy at all, a workload may read its own variables and every service. */
    public static Acl ofWorkload(Claims.OfWorkload workload, List<Policy> attached) {
        return new Acl(false, attached, workload);
    }

    private void add(Policy policy) {
        for (Policy.NamespaceRule rule : policy.namespaces()) {
            namespaces.add(rule.name(), RuleKind.NAMESPACE.grant(rule.policy(), rule.capabilities()));
            if (rule.variables() == null) continue;
            for (Policy.PathRule path : rule.variables().paths())
                variables.add(rule.name() + APART + path.pathSpec(), RuleKind.PATH.grant("", path.capabilities()));
        }
        policy.nodePools()
                .forEach(rule ->
                        nodePools.add(rule.name(), RuleKind.NODE_POOL.grant(rule.policy(), rule.capabilities())));
        policy.hostVolumes()
                .forEach(rule ->
                        hostVolumes.add(rule.name(), RuleKind.HOST_VOLUME.grant(rule.policy(), rule.capabilities())));
        add(RuleKind.AGENT, policy.agent());
        add(RuleKind.NODE, policy.node());
        add(RuleKind.OPERATOR, policy.operator());
        add(RuleKind.QUOTA, policy.quota());
        add(RuleKind.PLUGIN, policy.plugin());
        add(RuleKind.SENTINEL, policy.sentinel());
    }

    private void add(RuleKind<ClusterRight> kind, Policy.@Nullable Rule rule) {
        if (rule != null) cluster.add(kind.block(), kind.grant(rule.policy(), rule.capabilities()));
    }

    public boolean isManagement() {
        return management;
    }

    public boolean isOfWorkload() {
        return workload != null;
    }

    public boolean allows(ClusterRight right) {
        return management || cluster.anywhere(right);
    }

    public boolean allows(String namespace, Capability capability) {
        return management || namespaces.on(namespace).contains(capability);
    }

    public boolean allowsInSomeNamespace(Capability capability) {
        return management || namespaces.anywhere(capability);
    }

    /** Whether it has any capability at all there. */
    public boolean seesNamespace(String namespace) {
        return management || !namespaces.on(namespace).isEmpty();
    }

    public boolean allowsVariable(String namespace, String path, VariableRight right) {
        if (management) return true;
        String key = namespace + APART + path;
        if (variables.on(key).contains(right)) return true;
        boolean reads = right == VariableRight.READ || right == VariableRight.LIST;
        return reads && isOwnVariable(namespace, path) && !variables.deniesByName(key);
    }

    /** @param namespace may be {@link Namespace#ALL} */
    public boolean allowsSomeVariable(String namespace) {
        return management
                || (workload != null
                        && (namespace.equals(Namespace.ALL)
                                || workload.namespace().equals(namespace)))
                || grantsSomeVariable(namespace, _ -> true);
    }

    public boolean allowsWritingSomeVariable(String namespace) {
        return management || grantsSomeVariable(namespace, VariableRight.WRITE::equals);
    }

    private boolean grantsSomeVariable(String namespace, Predicate<VariableRight> wanted) {
        return variables.anyUnder(
                key -> namespace.equals(Namespace.ALL) || Glob.matches(key.substring(0, key.indexOf(APART)), namespace),
                wanted);
    }

    private boolean isOwnVariable(String namespace, String path) {
        if (workload == null || !workload.namespace().equals(namespace)) return false;
        String own = "nomad/jobs";
        for (String part : List.of(workload.job(), workload.group(), workload.task())) {
            if (path.equals(own)) return true;
            own += "/" + part;
        }
        return path.equals(own);
    }

    public boolean allowsPool(String pool, PoolRight right) {
        return management || nodePools.on(pool).contains(right);
    }

    public boolean allowsSomePool() {
        return management || nodePools.anywhere(PoolRight.READ);
    }

    public boolean allowsMount(String volume, boolean readOnly) {
        Set<MountRight> rights = hostVolumes.on(volume);
        return management
                || rights.contains(MountRight.MOUNT_READWRITE)
                || (readOnly && rights.contains(MountRight.MOUNT_READONLY));
    }
}
