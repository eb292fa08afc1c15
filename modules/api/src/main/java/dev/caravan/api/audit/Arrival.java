package dev.caravan.api.audit;

/**
 * What a request showed at the door, as it was sent.
 *
 * @param query empty if it has none
 */
public record Arrival(
        String method,
        String path,
        String query,
        boolean hasBody,
        String remoteAddress,
        String userAgent,
        String localAddress) {}
