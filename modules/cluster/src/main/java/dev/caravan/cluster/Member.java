package dev.caravan.cluster;

/** A server in the cluster: its lasting ID, and the {@code host:port} at which it takes RPC. */
public record Member(String id, String address) {}
