package dev.caravan.protocol;

import java.time.Duration;

/**
 * What one listener puts up with.
 *
 * @param perClient how many connections one address may hold; zero for any number
 * @param handshakeTimeout zero for no limit
 */
public record ConnectionLimits(int perClient, Duration handshakeTimeout) {
    public static final ConnectionLimits NONE = new ConnectionLimits(0, Duration.ZERO);
    public static final ConnectionLimits DEFAULT = new ConnectionLimits(100, Duration.ofSeconds(5));
}
