package dev.caravan.integrations.cni;

import dev.caravan.drivers.TaskNetwork;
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
        List<Map<String, Object>> devices = Trees.objects(tree, "interfaces");
        var inside = new ArrayList<Address>();
        var others = new ArrayList<Address>();
        for (Map<String, Object> ip : Trees.objects(tree, "ips")) {
            int index = ip.get("interface") instanceof Number number ? number.intValue() : -1;
            Map<String, Object> device = index >= 0 && index < devices.size() ? devices.get(index) : Map.of();
            String name = device.isEmpty() ? Attachment.DEVICE : Trees.text(device, "name");
            var address = new Address(name, withoutPrefix(Trees.text(ip, "address")));
            if (!name.equals("lo")) (Trees.text(device, "sandbox").isEmpty() ? others : inside).add(address);
        }
        // Before version 0.3, a result had one address of each family.
        for (String family : List.of("ip4", "ip6")) {
            String address = Trees.text(Trees.object(tree.get(family)), "ip");
            if (!address.isEmpty()) others.add(new Address(Attachment.DEVICE, withoutPrefix(address)));
        }
        inside.addAll(others);
        return inside;
    }

    /** The resolver that the network offers, if it names any server. */
    public Optional<TaskNetwork.Dns> dns() {
        Map<String, Object> dns = Trees.object(tree.get("dns"));
        return Optional.of(new TaskNetwork.Dns(
                        Trees.texts(dns, "nameservers"), Trees.texts(dns, "search"), Trees.texts(dns, "options")))
                .filter(found -> !found.servers().isEmpty());
    }

    private static String withoutPrefix(String cidr) {
        return cidr.replaceFirst("/.*", "");
    }
}
