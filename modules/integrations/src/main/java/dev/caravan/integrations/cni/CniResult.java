package dev.caravan.integrations.cni;

import dev.caravan.drivers.TaskNetwork;
import dev.caravan.model.codec.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the last plugin of a network answered, as a tree of JSON. */
public record CniResult(Map<String, Object> tree) {
    public static final CniResult NONE = new CniResult(Map.of());

    /** An address in the namespace, without its prefix length. */
    public record Address(String device, String address) {
        public boolean isIpv6() {
            return address.contains(":");
        }
    }

    /** Those of devices inside the namespace come first. The loopback's are left out. */
    public List<Address> addresses() {
        var result = new Document(tree);
        List<Document> devices = result.at("interfaces").items();
        var inside = new ArrayList<Address>();
        var others = new ArrayList<Address>();
        for (Document ip : result.at("ips").items()) {
            int index = ip.at("interface").value() instanceof Number number ? number.intValue() : -1;
            Document device = index >= 0 && index < devices.size() ? devices.get(index) : new Document(null);
            String name = device.names().isEmpty()
                    ? Attachment.DEVICE
                    : device.at("name").text();
            var address = new Address(name, withoutPrefix(ip.at("address").text()));
            if (!name.equals("lo")) (device.at("sandbox").text().isEmpty() ? others : inside).add(address);
        }
        // Before version 0.3, a result had one address of each family.
        for (String family : List.of("ip4", "ip6")) {
            String address = result.at(family, "ip").text();
            if (!address.isEmpty()) others.add(new Address(Attachment.DEVICE, withoutPrefix(address)));
        }
        inside.addAll(others);
        return inside;
    }

    /** The resolver that the network offers, if it names any server. */
    public Optional<TaskNetwork.Dns> dns() {
        Document dns = new Document(tree).at("dns");
        return Optional.of(new TaskNetwork.Dns(
                        dns.at("nameservers").texts(),
                        dns.at("search").texts(),
                        dns.at("options").texts()))
                .filter(found -> !found.servers().isEmpty());
    }

    private static String withoutPrefix(String cidr) {
        return cidr.replaceFirst("/.*", "");
    }
}
