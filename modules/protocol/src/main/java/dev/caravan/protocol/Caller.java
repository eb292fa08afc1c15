package dev.caravan.protocol;

/**
 * Who opened a stream.
 *
 * @param address {@code host:port} of the other end of the connection, or "local" within one process
 */
public record Caller(String address) {
    public static final Caller LOCAL = new Caller("local");
}
