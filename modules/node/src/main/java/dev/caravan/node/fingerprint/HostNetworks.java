package dev.caravan.node.fingerprint;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.linux.KernelFiles;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NodeResources;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.text.Cidr;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** The machine's addresses, under the names of the host networks that they are in. */
final class HostNetworks {
    private static final int ASSUMED_SPEED_MBITS = 1000;
    private static final String DEFAULT = "default";

    private HostNetworks() {}

    /** The interface of the default route, or else the first that is up, or else the loopback. */
    private static NetworkInterface defaultInterface() throws SocketException {
        for (String line : KernelFiles.lines(Path.of("/proc/net/route"))) {
            List<String> route = KernelFiles.words(line);
            boolean isDefault = route.size() > 7
                    && route.get(1).equals("00000000")
                    && route.get(7).equals("00000000");
            NetworkInterface device = isDefault ? NetworkInterface.getByName(route.getFirst()) : null;
            if (device != null) return device;
        }
        return NetworkInterface.networkInterfaces()
                .filter(device -> !usableAddresses(device, "").isEmpty())
                .min(Comparator.comparing(
                                (NetworkInterface device) -> device.getName().equals("lo"))
                        .thenComparingInt(NetworkInterface::getIndex))
                .orElseThrow(() -> new SocketException("this machine has no network address"));
    }

    /** The interface of the default host network comes first. */
    static List<NodeResources.Network> detect(NodeConfig.Networking config) throws IOException {
        NetworkInterface main =
                config.device().isEmpty() ? defaultInterface() : NetworkInterface.getByName(config.device());
        if (main == null)
            throw new IOException("network_interface \"" + config.device() + "\" does not exist or has no address");
        var networks = new ArrayList<NodeResources.Network>();
        for (NetworkInterface device : Stream.concat(
                        Stream.of(main),
                        NetworkInterface.networkInterfaces()
                                .filter(other -> !other.getName().equals(main.getName())))
                .toList()) {
            var addresses = new ArrayList<NodeResources.Address>();
            for (InetAddress address : usableAddresses(device, config.preferredFamily())) {
                addresses.addAll(
                        aliases(address, device.getName(), device.getName().equals(main.getName()), config));
            }
            if (addresses.isEmpty()) continue;
            byte[] mac = requireNonNullElse(device.getHardwareAddress(), new byte[0]);
            networks.add(new NodeResources.Network(
                    "host",
                    device.getName(),
                    HexFormat.ofDelimiter(":").formatHex(mac),
                    speed(device, config),
                    List.copyOf(addresses)));
        }
        return List.copyOf(networks);
    }

    private static List<NodeResources.Address> aliases(
            InetAddress address, String device, boolean main, NodeConfig.Networking config) {
        var aliases = new ArrayList<NodeResources.Address>();
        for (NodeProfile.HostNetwork network : config.hostNetworks()) {
            boolean onDevice = network.device().isEmpty() || network.device().equals(device);
            if (onDevice
                    && (network.cidr().isEmpty() || Cidr.parse(network.cidr()).contains(Cidr.of(address)))) {
                aliases.add(new NodeResources.Address(
                        network.name(), Cidr.of(address).addressText(), family(address), "", network.reservedPorts()));
            }
        }
        if (main
                && config.hostNetworks().stream()
                        .noneMatch(network -> network.name().equals(DEFAULT))) {
            aliases.addFirst(
                    new NodeResources.Address(DEFAULT, Cidr.of(address).addressText(), family(address), "", ""));
        }
        return aliases;
    }

    private static List<InetAddress> usableAddresses(NetworkInterface device, String preferredFamily) {
        String preferred = preferredFamily.isEmpty() ? "ipv4" : preferredFamily;
        List<InetAddress> all = device.inetAddresses()
                .sorted(Comparator.comparing(address -> !family(address).equals(preferred)))
                .toList();
        List<InetAddress> routable =
                all.stream().filter(address -> !address.isLinkLocalAddress()).toList();
        return routable.isEmpty() ? all : routable;
    }

    private static String family(InetAddress address) {
        return address instanceof Inet4Address ? "ipv4" : "ipv6";
    }

    private static int speed(NetworkInterface device, NodeConfig.Networking config) {
        if (config.speedMbits() > 0) return config.speedMbits();
        return KernelFiles.read(Path.of("/sys/class/net", device.getName(), "speed"))
                .filter(text -> text.matches("[1-9][0-9]{0,8}"))
                .map(Integer::valueOf)
                .orElse(ASSUMED_SPEED_MBITS);
    }
}
