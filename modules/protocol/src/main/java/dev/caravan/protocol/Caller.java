package dev.caravan.protocol;

/**
 * Who opened a stream.
 *
 * @param address {@code host:port} of the other end of the connection, or "local" within one process
 * @param standing the narrowest circle that it belongs to
 */
public record Caller(String address, Audience standing) {
    public static final Caller LOCAL = new Caller("local", Audience.OWN_SERVERS);

    public boolean isIn(Audience audience) {
        return standing.compareTo(audience) <= 0;
    }
}
