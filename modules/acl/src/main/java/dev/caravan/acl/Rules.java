package dev.caravan.acl;

/**
 * What one policy says, or several together.
 *
 * @param variables by namespace and path together: see {@link #variableKey}
 * @param cluster by the name of their block, such as "node"
 */
record Rules(
        Grants<Capability> namespaces,
        Grants<VariableRight> variables,
        Grants<PoolRight> nodePools,
        Grants<MountRight> hostVolumes,
        Grants<ClusterRight> cluster) {
    static final Rules NONE = new Rules(Grants.none(), Grants.none(), Grants.none(), Grants.none(), Grants.none());

    /** No name holds the character in between, so a glob cannot match across it. */
    static String variableKey(String namespace, String path) {
        return namespace + '\0' + path;
    }

    Rules plus(Rules other) {
        return new Rules(
                namespaces.plus(other.namespaces),
                variables.plus(other.variables),
                nodePools.plus(other.nodePools),
                hostVolumes.plus(other.hostVolumes),
                cluster.plus(other.cluster));
    }
}
