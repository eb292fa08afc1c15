package dev.caravan.acl;

/** What a policy can allow on a node pool. */
public enum PoolRight {
    READ,
    WRITE,
    DELETE
}
