package dev.caravan.protocol;

/**
 * Who may open a stream, from the narrowest circle to the widest. An agent's certificate puts it in a circle. Without
 * TLS nobody can be told apart, and everyone who can reach the port is in all three.
 */
public enum Audience {
    /** The servers of this agent's own region. */
    OWN_SERVERS,
    /** The servers of any region. */
    ANY_SERVER,
    /** Any server, and the clients of this region. */
    ANY_AGENT
}
