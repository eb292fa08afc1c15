package dev.caravan.drivers.docker;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.model.codec.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A task's options about the network.
 *
 * @param mode empty for the group's namespace if it has one, and otherwise the engine's default
 * @param endpoint fields of the container's endpoint on a user-defined network
 */
record Networking(
        String mode,
        List<String> ports,
        Map<String, Integer> portMap,
        TaskNetwork.Dns dns,
        List<String> extraHosts,
        String macAddress,
        Fields endpoint,
        boolean advertiseIpv6) {
    private static final List<String> PROTOCOLS = List.of("tcp", "udp");
    private static final int MAX_PORT = 65_535;

    /** A port of the host that leads to {@code inside}. */
    record Published(TaskNetwork.Port port, int inside) {}

    static Networking read(Options options) {
        var addresses = new Fields()
                .put("IPv4Address", options.text("ipv4_address"))
                .put("IPv6Address", options.text("ipv6_address"));
        var networking = new Networking(
                options.text("network_mode"),
                options.texts("ports"),
                portMap(options),
                new TaskNetwork.Dns(
                        options.texts("dns_servers"),
                        options.texts("dns_search_domains"),
                        options.texts("dns_options")),
                options.texts("extra_hosts"),
                options.text("mac_address"),
                new Fields().put("Aliases", options.texts("network_aliases")).put("IPAMConfig", addresses),
                options.flag("advertise_ipv6_address", false));
        for (String host : networking.extraHosts) {
            if (host.indexOf(':') < 1)
                options.reject("extra_hosts", "holds \"" + host + "\", which is not NAME:ADDRESS");
        }
        return networking;
    }

    /** The group's namespace, unless the task has chosen a network of the engine's. */
    Optional<TaskNetwork.Shared> joined(TaskNetwork network) {
        return mode.isEmpty() ? Optional.ofNullable(network.shared()) : Optional.empty();
    }

    /** The ports that {@code ports} and {@code port_map} name, and all those that the task itself declares. */
    List<Published> published(TaskNetwork network) throws DriverException {
        var missing = new TreeSet<>(ports);
        missing.addAll(portMap.keySet());
        var published = new ArrayList<Published>();
        for (TaskNetwork.Port port : network.ports()) {
            if (!missing.remove(port.label()) && !port.ofTask()) continue;
            int usual = port.to() > 0 ? port.to() : port.hostPort();
            published.add(new Published(port, portMap.getOrDefault(port.label(), usual)));
        }
        // Older jobs keep entries in port_map for ports that they no longer have.
        if (!published.isEmpty()) missing.retainAll(ports);
        if (missing.isEmpty()) return published;
        throw DriverException.permanent("Port \"" + missing.first() + "\" not found, check network block");
    }

    /** Adds what the engine needs to give the container a network of its own. */
    void describeOwn(TaskNetwork network, Fields container, Fields host) throws DriverException {
        var exposed = new TreeMap<String, Object>();
        var bindings = new TreeMap<String, List<Map<String, String>>>();
        for (Published each : mode.startsWith("container:") ? List.<Published>of() : published(network)) {
            Map<String, String> outside =
                    Map.of("HostIp", each.port.hostAddress(), "HostPort", String.valueOf(each.port.hostPort()));
            for (String protocol : PROTOCOLS) {
                String inside = each.inside + "/" + protocol;
                exposed.put(inside, Map.of());
                bindings.computeIfAbsent(inside, _ -> new ArrayList<>()).add(outside);
            }
        }
        container.put("ExposedPorts", exposed).put("MacAddress", macAddress);
        host.put("NetworkMode", mode)
                .put("PortBindings", bindings)
                .put("Dns", dns.servers())
                .put("DnsSearch", dns.searches())
                .put("DnsOptions", dns.options())
                .put("ExtraHosts", extraHosts);
        // Engines before 25 take the MAC address above, and later ones here.
        Map<String, Object> settings =
                new Fields().putAll(endpoint).put("MacAddress", macAddress).toMap();
        if (!settings.isEmpty()) {
            container.put(
                    "NetworkingConfig", Map.of("EndpointsConfig", Map.of(mode.isEmpty() ? "default" : mode, settings)));
        }
    }

    private static Map<String, Integer> portMap(Options options) {
        var map = new TreeMap<String, Integer>();
        options.textMap("port_map").forEach((label, text) -> {
            if (text.matches("[0-9]{1,5}") && Integer.parseInt(text) <= MAX_PORT) map.put(label, Integer.valueOf(text));
            else options.reject("port_map", "maps " + label + " to \"" + text + "\", which is not a port");
        });
        return map;
    }
}
