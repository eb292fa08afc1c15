package dev.caravan.node.network;

import dev.caravan.drivers.HostCommand;
import dev.caravan.integrations.cni.CniNetwork;
import dev.caravan.node.config.NodeConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The network of mode "bridge". Its names are Nomad's, since operators have firewall rules that use them. */
final class Bridge {
    private static final String ADMIN_CHAIN = "NOMAD-ADMIN";
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final NodeConfig.Cni config;

    Bridge(NodeConfig.Cni config) {
        this.config = config;
    }

    CniNetwork network() {
        List<String> subnets = subnets();
        Map<String, Object> addresses = Map.of(
                "type", "host-local",
                "ranges",
                        subnets.stream()
                                .map(subnet -> List.of(Map.of("subnet", subnet)))
                                .toList(),
                "routes",
                        subnets.stream()
                                .map(subnet -> Map.of("dst", isIpv6(subnet) ? "::/0" : "0.0.0.0/0"))
                                .toList());
        return new CniNetwork(
                "nomad",
                "0.4.0",
                List.of(
                        Map.of(
                                "type",
                                "bridge",
                                "bridge",
                                config.bridgeName(),
                                "ipMasq",
                                true,
                                "isGateway",
                                true,
                                "forceAddress",
                                true,
                                "hairpinMode",
                                config.hairpin(),
                                "ipam",
                                addresses),
                        Map.of("type", "firewall", "backend", "iptables", "iptablesAdminChainName", ADMIN_CHAIN),
                        Map.of("type", "portmap", "capabilities", Map.of("portMappings", true), "snat", true)));
    }

    /** Lets mapped ports through a firewall that drops what is forwarded, as Docker's does. The plugins make the chain. */
    synchronized void admitTraffic() throws IOException, InterruptedException {
        for (String subnet : subnets()) {
            if (rule("-C", subnet).exitCode() == 0) continue;
            HostCommand added = rule("-A", subnet);
            if (added.exitCode() != 0)
                throw new IOException(
                        "cannot admit traffic to the bridge: " + added.stderr().strip());
        }
    }

    private HostCommand rule(String action, String subnet) throws IOException, InterruptedException {
        String program = isIpv6(subnet) ? "ip6tables" : "iptables";
        return HostCommand.run(
                List.of(program, "-w", action, ADMIN_CHAIN, "-o", config.bridgeName(), "-d", subnet, "-j", "ACCEPT"),
                "",
                TIMEOUT);
    }

    private List<String> subnets() {
        return Stream.of(config.subnet(), config.subnetIpv6())
                .filter(subnet -> !subnet.isEmpty())
                .toList();
    }

    private static boolean isIpv6(String subnet) {
        return subnet.contains(":");
    }
}
