package dev.caravan.integrations.consul;

/**
 * On whose behalf Consul is asked.
 *
 * @param token empty for the agent's own
 * @param namespace as a job names it; empty for the agent's own
 */
public record Caller(String token, String namespace) {
    public static final Caller AGENT = new Caller("", "");

    /** Keeps the token out of logs. */
    @Override
    public String toString() {
        return "Caller[" + namespace + "]";
    }
}
