package dev.caravan.node.network;

import dev.caravan.drivers.TaskNetwork;
import dev.caravan.integrations.cni.Attachment;
import dev.caravan.integrations.cni.CniNetwork;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.Fields;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.connect.Expose;
import dev.caravan.model.job.connect.Proxy;
import dev.caravan.model.job.connect.TransparentProxy;
import dev.caravan.model.node.NodeProfile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Consul's CNI plugin needs to send all of an allocation's traffic through its transparent proxy. */
final class Redirection {
    static final String ARGUMENT = "CONSUL_IPTABLES_CONFIG";
    private static final Map<String, Object> PLUGIN = Map.of("type", "consul-cni");
    private static final String DNS_ADDRESS = "ConsulDNSIP";
    private static final int DEFAULT_OUTBOUND_PORT = 15_001;

    private Redirection() {}

    static CniNetwork addPluginTo(CniNetwork network) {
        if (network.plugins().stream().anyMatch(plugin -> "consul-cni".equals(plugin.get("type")))) return network;
        return new CniNetwork(
                network.name(),
                network.cniVersion(),
                Stream.concat(network.plugins().stream(), Stream.of(PLUGIN)).toList());
    }

    /** The value of {@link #ARGUMENT}; nothing if the group has no transparent proxy. */
    static Optional<String> of(Allocation allocation, NodeProfile node) {
        for (Service service : allocation.group().services()) {
            Proxy proxy = service.sidecarProxy().orElse(null);
            TransparentProxy wanted = proxy == null ? null : proxy.transparentProxy();
            if (proxy == null || wanted == null) continue;
            String dnsAddress = wanted.noDns() ? "" : node.attributes().getOrDefault("unique.consul.dns.addr", "");
            int dnsPort = number(node.attributes().get("consul.dns.port"), 0);
            Fields rules = new Fields()
                    .put(
                            "ProxyUserID",
                            wanted.uid().isEmpty()
                                    ? node.meta().get("connect.transparent_proxy.default_uid")
                                    : wanted.uid())
                    .put("ProxyInboundPort", allocation.resources().portInside(service.sidecarPortLabel()))
                    .put(
                            "ProxyOutboundPort",
                            wanted.outboundPort() > 0
                                    ? wanted.outboundPort()
                                    : number(
                                            node.meta().get("connect.transparent_proxy.default_outbound_port"),
                                            DEFAULT_OUTBOUND_PORT))
                    .put("ExcludeInboundPorts", openPorts(allocation, proxy, wanted))
                    .put(
                            "ExcludeOutboundPorts",
                            wanted.excludeOutboundPorts().stream()
                                    .map(String::valueOf)
                                    .toList())
                    .put("ExcludeOutboundCIDRs", wanted.excludeOutboundCidrs())
                    .put("ExcludeUIDs", wanted.excludeUids())
                    .put(
                            "NetNS",
                            AllocationNetwork.NAMESPACES
                                    .resolve(allocation.id().toString())
                                    .toString());
            if (!dnsAddress.isEmpty() && dnsPort > 0)
                rules.put(DNS_ADDRESS, dnsAddress).put("ConsulDNSPort", dnsPort);
            return Optional.of(JsonCodec.writeString(rules.toMap()));
        }
        return Optional.empty();
    }

    /** Consul's resolver, if the attachment sends queries there. */
    static Optional<TaskNetwork.Dns> dnsOf(Attachment attachment) {
        return Optional.ofNullable(attachment.arguments().get(ARGUMENT))
                .map(rules -> new Document(JsonCodec.read(Object.class, rules))
                        .at(DNS_ADDRESS)
                        .text())
                .filter(address -> !address.isEmpty())
                .map(address -> new TaskNetwork.Dns(List.of(address), List.of(), List.of()));
    }

    /** Those that the job names, those of exposed paths and checks, and the static ones. */
    private static List<String> openPorts(Allocation allocation, Proxy proxy, TransparentProxy wanted) {
        Expose expose = proxy.expose();
        Stream<String> exposed =
                expose == null ? Stream.empty() : expose.paths().stream().map(Expose.ExposedPath::listenerPort);
        Stream<String> fixed = allocation.group().networks().stream()
                .flatMap(network -> network.reservedPorts().stream())
                .map(Port::label);
        return Stream.of(wanted.excludeInboundPorts().stream(), exposed, fixed)
                .flatMap(Function.identity())
                .map(label -> String.valueOf(allocation.resources().portInside(label)))
                .distinct()
                .sorted()
                .toList();
    }

    private static int number(@Nullable String text, int fallback) {
        return text != null && Port.isNumber(text) ? Integer.parseInt(text) : fallback;
    }
}
