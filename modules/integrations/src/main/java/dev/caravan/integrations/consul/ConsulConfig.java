package dev.caravan.integrations.consul;

import dev.caravan.integrations.http.Remote;
import dev.caravan.integrations.http.RemoteTls;
import dev.caravan.integrations.http.Retry;
import java.time.Duration;

/**
 * How an agent reaches its machine's Consul agent.
 *
 * @param named the operator gave the address, and so wants to hear if nothing answers there
 * @param basicAuth {@code user:password}; empty for none, as are the other texts
 * @param grpcAddress where Envoy gets its configuration
 * @param sharesTls whether native Connect tasks get the TLS files
 */
public record ConsulConfig(
        boolean enabled,
        boolean named,
        Remote remote,
        String basicAuth,
        String token,
        String namespace,
        Duration timeout,
        String grpcAddress,
        String grpcAuthorityFile,
        boolean sharesTls,
        String serviceAuthMethod,
        String taskAuthMethod,
        Querying querying) {
    public static final String DEFAULT_ADDRESS = "127.0.0.1:8500";
    public static final String DEFAULT_AUTH_METHOD = "nomad-workloads";
    public static final ConsulConfig OFF = defaults(false, DEFAULT_ADDRESS);

    /**
     * How templates ask.
     *
     * @param maxStale how far a server may be behind its leader and still be believed; zero to ask only the leader
     */
    public record Querying(Retry retry, Duration maxStale, Duration blockFor) {
        public static final Querying DEFAULT =
                new Querying(Retry.FOREVER, Duration.ofDays(3650), Duration.ofMinutes(5));
    }

    /** The defaults, for an agent at this address. */
    public static ConsulConfig at(String address) {
        return defaults(true, address);
    }

    private static ConsulConfig defaults(boolean enabled, String address) {
        return new ConsulConfig(
                enabled,
                enabled,
                Remote.parse(address, false, RemoteTls.DEFAULT),
                "",
                "",
                "",
                Duration.ofSeconds(5),
                "",
                "",
                true,
                DEFAULT_AUTH_METHOD,
                DEFAULT_AUTH_METHOD,
                Querying.DEFAULT);
    }

    /** Keeps the token out of logs. */
    @Override
    public String toString() {
        return remote.toString();
    }
}
