package dev.caravan.integrations.consul;

import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a Consul agent says of itself.
 *
 * @param attributes under the names that nodes have for them
 * @param envoyVersion the newest that it can configure
 */
public record ConsulFacts(Map<String, String> attributes, String envoyVersion) {
    /** Consul has named its Envoy versions only since 1.9. This one suits those before. */
    public static final ConsulFacts NONE = new ConsulFacts(Map.of(), "1.11.2");

    boolean hasNamespaces() {
        return "true".equals(attributes.get("consul.ft.namespaces"));
    }

    static ConsulFacts of(Document self, boolean secure) throws IOException {
        Document config = self.at("Config");
        Document debug = self.at("DebugConfig");
        String version = config.at("Version").text();
        if (version.isEmpty()) throw new IOException("what answers there is not a Consul agent");
        boolean enterprise = (version + config.at("VersionMetadata").text()).contains("ent");
        long tlsPort = debug.at("GRPCTLSPort").number();
        var found = new TreeMap<String, String>();
        found.put("consul.version", version);
        found.put("consul.revision", config.at("Revision").text());
        found.put("consul.sku", enterprise ? "ent" : "oss");
        found.put("consul.ft.namespaces", String.valueOf(enterprise));
        found.put("consul.server", String.valueOf(config.at("Server").flag()));
        found.put("consul.datacenter", config.at("Datacenter").text());
        found.put("consul.segment", self.at("Member", "Tags", "segment").text());
        String partition = config.at("Partition").text();
        found.put("consul.partition", partition.isEmpty() && enterprise ? "default" : partition);
        found.put("consul.connect", String.valueOf(debug.at("ConnectEnabled").flag()));
        found.put(
                "consul.grpc",
                String.valueOf(
                        secure && tlsPort > 0 ? tlsPort : debug.at("GRPCPort").number()));
        found.put("consul.dns.port", String.valueOf(debug.at("DNSPort").number()));
        found.put("unique.consul.dns.addr", dnsAddress(self));
        found.put("unique.consul.name", config.at("NodeName").text());
        found.values().removeIf(String::isEmpty);
        List<String> envoys = self.at("xDS", "SupportedProxies", "envoy").texts();
        return new ConsulFacts(found, envoys.isEmpty() ? NONE.envoyVersion : envoys.getFirst());
    }

    /** One that can be reached from a network other than the host's; empty if there is none. */
    private static String dnsAddress(Document self) {
        return self.at("DebugConfig", "DNSAddrs").texts().stream()
                .map(address -> address.replaceAll("^\\w+://|:\\d+$|[\\[\\]]", ""))
                .map(host -> host.equals("0.0.0.0") || host.equals("::")
                        ? self.at("Member", "Addr").text()
                        : host)
                .filter(host -> !host.startsWith("127.") && !host.equals("::1"))
                .findFirst()
                .orElse("");
    }
}
