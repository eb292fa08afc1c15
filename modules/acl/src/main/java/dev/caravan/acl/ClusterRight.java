package dev.caravan.acl;

/** What a policy can allow outside namespaces, and with no name to narrow it. */
public enum ClusterRight {
    NODE_READ,
    NODE_WRITE,
    AGENT_READ,
    AGENT_WRITE,
    OPERATOR_READ,
    OPERATOR_WRITE,
    SNAPSHOT_SAVE,
    LICENSE_READ,
    KEYRING_READ,
    KEYRING_ROTATE,
    KEYRING_DELETE,
    QUOTA_READ,
    QUOTA_WRITE,
    PLUGIN_LIST,
    PLUGIN_READ,
    SENTINEL_READ,
    SENTINEL_SUBMIT,
    SENTINEL_DELETE
}
