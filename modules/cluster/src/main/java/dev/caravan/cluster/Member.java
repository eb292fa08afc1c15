package dev.caravan.cluster;

/**
 * A server in the log's configuration.
 *
 * @param address the {@code host:port} at which it takes RPC
 * @param voter whether it counts towards a quorum, or only follows the log
 */
public record Member(String id, String address, boolean voter) {}
