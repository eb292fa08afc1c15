package dev.caravan.acl;

import java.util.EnumSet;
import java.util.Set;

/** All that someone may do. Immutable, and cheap to ask. */
public final class Acl {
    public static final Acl NOTHING = new Acl(false, Rules.NONE);
    public static final Acl MANAGEMENT = new Acl(true, Rules.NONE);

    private final boolean management;
    private final Rules rules;
    private final Set<ClusterRight> clusterRights = EnumSet.noneOf(ClusterRight.class);

    private Acl(boolean management, Rules rules) {
        this.management = management;
        this.rules = rules;
        rules.cluster().byName().values().forEach(grant -> clusterRights.addAll(grant.rights()));
    }

    public boolean isManagement() {
        return management;
    }

    public boolean allows(ClusterRight right) {
        return management || clusterRights.contains(right);
    }

    public boolean allows(String namespace, Capability capability) {
        return management || rules.namespaces().on(namespace).contains(capability);
    }

    public boolean allowsInSomeNamespace(Capability capability) {
        return management || rules.namespaces().anywhere(rights -> rights.contains(capability));
    }

    /** Whether it allows anything at all there. */
    public boolean seesNamespace(String namespace) {
        return management || !rules.namespaces().on(namespace).isEmpty();
    }

    public boolean allowsVariable(String namespace, String path, VariableRight right) {
        return management
                || rules.variables().on(Rules.variableKey(namespace, path)).contains(right);
    }

    public boolean allowsPool(String pool, PoolRight right) {
        return management || rules.nodePools().on(pool).contains(right);
    }

    public boolean allowsMount(String volume, boolean readOnly) {
        Set<MountRight> rights = rules.hostVolumes().on(volume);
        return management
                || rights.contains(MountRight.MOUNT_READWRITE)
                || (readOnly && rights.contains(MountRight.MOUNT_READONLY));
    }
}
