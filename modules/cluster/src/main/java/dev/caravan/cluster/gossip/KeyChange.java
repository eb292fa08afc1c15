package dev.caravan.cluster.gossip;

/** What an operator can do to the gossip keys of all servers. */
public enum KeyChange {
    /** Only lists them. */
    NONE,
    INSTALL,
    USE,
    REMOVE
}
