package dev.caravan.template;

import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.text.Cidr;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One address of one of this machine's interfaces. */
record InterfaceAddress(String name, List<String> flags, boolean isDefault, Cidr prefix) implements TemplateObject {
    private static final String PRIVATE = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16";
    private static final String LINK_LOCAL = "169.254.0.0/16 fe80::/10";
    private static final String NOT_FORWARDABLE = LINK_LOCAL
            + " 0.0.0.0/8 127.0.0.0/8 192.0.0.0/24 192.0.2.0/24 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 ::/127 2001:db8::/32";

    static List<InterfaceAddress> ofThisMachine() {
        try {
            Set<String> defaults = defaultRoutes();
            List<InterfaceAddress> all = new ArrayList<>();
            for (NetworkInterface device : NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .toList()) {
                List<String> flags = flags(device);
                device.getInterfaceAddresses().stream()
                        .map(address -> Cidr.of(address.getAddress(), address.getNetworkPrefixLength()))
                        .sorted(Comparator.comparingInt(Cidr::width))
                        .forEach(prefix -> all.add(new InterfaceAddress(
                                device.getName(), flags, defaults.contains(device.getName()), prefix)));
            }
            return all;
        } catch (IOException e) {
            throw new TemplateException("cannot list the network interfaces: " + e.getMessage());
        }
    }

    private static List<String> flags(NetworkInterface device) throws IOException {
        List<String> flags = new ArrayList<>(List.of(device.isUp() ? "up" : "down"));
        if (device.getInterfaceAddresses().stream().anyMatch(address -> address.getBroadcast() != null))
            flags.add("broadcast");
        if (device.isLoopback()) flags.add("loopback");
        if (device.isPointToPoint()) flags.add("point-to-point");
        if (device.supportsMulticast()) flags.add("multicast");
        return flags;
    }

    private static Set<String> defaultRoutes() throws IOException {
        Path table = Path.of("/proc/net/route");
        if (!Files.isReadable(table)) return Set.of();
        return Files.readAllLines(table).stream()
                .map(line -> line.split("\\s+"))
                .filter(route -> route.length > 7 && route[1].equals("00000000") && route[7].equals("00000000"))
                .map(route -> route[0])
                .collect(Collectors.toSet());
    }

    InterfaceAddress with(Cidr other) {
        return new InterfaceAddress(name, flags, isDefault, other);
    }

    /** Whether it lies in any of these networks, separated by spaces. */
    boolean isIn(String networks) {
        return Stream.of(networks.split(" ")).anyMatch(text -> network(text).contains(prefix));
    }

    private static Cidr network(String text) {
        try {
            return text.contains("/") ? Cidr.parse(text) : Cidr.of(InetAddress.ofLiteral(text));
        } catch (IllegalArgumentException e) {
            throw new TemplateException("\"" + text + "\" is not a network such as 10.0.0.0/8");
        }
    }

    boolean isInRfc(String number) {
        return isIn(
                switch (number) {
                    case "1918" -> PRIVATE;
                    case "3927" -> "169.254.0.0/16";
                    case "4193" -> "fc00::/7";
                    case "5737" -> "192.0.2.0/24 198.51.100.0/24 203.0.113.0/24";
                    case "6598" -> "100.64.0.0/10";
                    case "6890" ->
                        NOT_FORWARDABLE + " " + PRIVATE
                                + " 100.64.0.0/10 192.88.99.0/24 198.18.0.0/15 64:ff9b::/96 100::/64 2001::/23 2002::/16 fc00::/7";
                    default ->
                        throw new TemplateException(
                                "RFC " + number + " is not one of 1918, 3927, 4193, 5737, 6598 and 6890");
                });
    }

    boolean hasFlag(String flag) {
        return switch (flag) {
            case "up", "down", "broadcast", "loopback", "point-to-point", "multicast" -> flags.contains(flag);
            case "forwardable" -> !isIn(NOT_FORWARDABLE);
            case "global unicast" -> !isIn(LINK_LOCAL + " 127.0.0.0/8 ::/127");
            case "link-local unicast" -> isIn(LINK_LOCAL);
            default -> throw new TemplateException("there is no interface flag \"" + flag + "\"");
        };
    }

    String attribute(String attribute) {
        return switch (attribute.toLowerCase(Locale.ROOT)) {
            case "name" -> name;
            case "flags" -> String.join("|", flags);
            case "type" -> prefix.isV4() ? "IPv4" : "IPv6";
            case "string" -> prefix.length() == prefix.width() ? prefix.addressText() : prefix.toString();
            case "address", "host" -> prefix.addressText();
            case "network" -> prefix.write(prefix.network());
            case "netmask" -> prefix.maskText();
            case "broadcast" -> prefix.write(prefix.network().add(prefix.size()).subtract(BigInteger.ONE));
            case "mask_bits" -> String.valueOf(prefix.length());
            case "size" -> prefix.size().toString();
            default -> throw new TemplateException("an address has no attribute \"" + attribute + "\"");
        };
    }

    @Override
    public List<String> fieldNames() {
        return List.of("SockAddr", "Name", "Flags");
    }

    @Override
    public Object field(String field) {
        return attribute(field.equals("SockAddr") ? "string" : field);
    }
}
