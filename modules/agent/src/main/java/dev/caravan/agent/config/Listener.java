package dev.caravan.agent.config;

import dev.caravan.text.HostPort;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Where one of the agent's protocols listens, and the address that others are told.
 *
 * @param binds one address, or for HTTP perhaps several
 */
public record Listener(List<HostPort> binds, HostPort advertised) {
    private static final int MAX_PORT = 65_535;

    public HostPort bind() {
        return binds.getFirst();
    }

    /** {@code protocol} is the key in the blocks ports, addresses and advertise. */
    static Listener read(Settings root, String protocol, int defaultPort) {
        int port = root.block("ports").number(protocol, defaultPort, 0, MAX_PORT);
        Function<String, List<HostPort>> hosts =
                text -> Arrays.stream(Addresses.expand(text).strip().split("\\s+", -1))
                        .map(host -> new HostPort(HostPort.parse(host, port).host(), port))
                        .distinct()
                        .toList();
        List<HostPort> common = root.parsed("bind_addr", hosts, List.of(new HostPort("0.0.0.0", port)));
        List<HostPort> binds = root.block("addresses").parsed(protocol, hosts, common);
        if (binds.size() > 1 && !protocol.equals("http"))
            root.block("addresses").reject(protocol, "must be a single address");
        Optional<HostPort> advertised = root.block("advertise")
                .parsed(protocol, text -> Optional.of(HostPort.parse(Addresses.expand(text), port)), Optional.empty());
        return new Listener(binds, advertised.orElseGet(() -> reachable(binds.getFirst())));
    }

    /** An agent that listens on every address advertises its private one. */
    private static HostPort reachable(HostPort bind) {
        if (!bind.host().equals("0.0.0.0") && !bind.host().equals("::")) return bind;
        for (String template : List.of("{{ GetPrivateIP }}", "{{ GetPublicIP }}")) {
            try {
                return new HostPort(Addresses.expand(template), bind.port());
            } catch (IllegalArgumentException _) {
                // The machine has no such address.
            }
        }
        return new HostPort("127.0.0.1", bind.port());
    }
}
