package dev.caravan.agent.config;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.node.fingerprint.Cidr;
import dev.caravan.node.fingerprint.HostNetworks;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The templates that pick an address in a configuration, such as {@code {{ GetInterfaceIP "eth0" }}}. They are
 * pipelines over the machine's addresses, and this covers the stages in common use.
 */
final class AddressTemplate {
    private static final Pattern ACTION = Pattern.compile("\\{\\{-?(.*?)-?}}", Pattern.DOTALL);
    private static final Pattern TOKEN = Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*)\"|`([^`]*)`|(\\||[^\\s|]+)");
    private static final List<Cidr> PRIVATE = Stream.of(
                    "10.0.0.0/8",
                    "172.16.0.0/12",
                    "192.168.0.0/16",
                    "100.64.0.0/10",
                    "192.0.2.0/24",
                    "198.18.0.0/15",
                    "198.51.100.0/24",
                    "203.0.113.0/24",
                    "fc00::/7")
            .map(Cidr::parse)
            .toList();

    /** One address of one interface. */
    record Address(String device, InetAddress ip, int prefixBits, boolean up, boolean onDefaultRoute) {
        boolean isForwardable() {
            return !ip.isLoopbackAddress() && !ip.isLinkLocalAddress();
        }

        boolean isPrivate() {
            return PRIVATE.stream().anyMatch(block -> block.contains(ip));
        }
    }

    private final Supplier<List<Address>> machine;

    AddressTemplate(Supplier<List<Address>> machine) {
        this.machine = machine;
    }

    static AddressTemplate ofThisMachine() {
        return new AddressTemplate(AddressTemplate::machineAddresses);
    }

    /** @throws IllegalArgumentException if a pipeline is not understood, or finds no address */
    String expand(String text) {
        if (!text.contains("{{")) return text;
        return ACTION.matcher(text)
                .replaceAll(action -> Matcher.quoteReplacement(evaluate(action.group(1))))
                .strip();
    }

    private String evaluate(String pipeline) {
        List<List<String>> stages = new ArrayList<>(List.of(new ArrayList<>()));
        TOKEN.matcher(pipeline).results().forEach(token -> {
            if ("|".equals(token.group(3))) stages.add(new ArrayList<>());
            else
                stages.getLast()
                        .add(
                                token.group(1) != null
                                        ? token.group(1).replaceAll("\\\\(.)", "$1")
                                        : requireNonNullElse(token.group(2), token.group())
                                                .replace("`", ""));
        });
        List<Address> addresses = machine.get();
        String result = "";
        for (List<String> stage : stages) {
            String function = argument(stage, 0);
            addresses = select(stage, addresses.stream()).toList();
            if (function.equals("attr") || function.endsWith("IP"))
                result =
                        show(addresses.stream().limit(1), function.equals("attr") ? argument(stage, 1) : "address", "");
            else if (function.equals("join")) result = show(addresses.stream(), argument(stage, 1), argument(stage, 2));
            else if (function.endsWith("IPs")) result = show(addresses.stream(), "address", " ");
        }
        if (result.isEmpty())
            throw new IllegalArgumentException("{{" + pipeline + "}} finds no address on this machine");
        return result;
    }

    private static Stream<Address> select(List<String> stage, Stream<Address> addresses) {
        return switch (stage.getFirst()) {
            case "GetAllInterfaces", "attr", "join", "unique" -> addresses;
            case "GetDefaultInterfaces" -> addresses.filter(Address::onDefaultRoute);
            case "GetPrivateIP", "GetPrivateIPs", "GetPrivateInterfaces" ->
                usable(addresses).filter(Address::isPrivate);
            case "GetPublicIP", "GetPublicIPs", "GetPublicInterfaces" ->
                usable(addresses).filter(address -> !address.isPrivate());
            case "GetInterfaceIP", "GetInterfaceIPs" ->
                addresses
                        .filter(matching("name", argument(stage, 1)))
                        .filter(address -> !address.ip.isLinkLocalAddress());
            case "include" -> addresses.filter(matching(argument(stage, 1), argument(stage, 2)));
            case "exclude" ->
                addresses.filter(
                        matching(argument(stage, 1), argument(stage, 2)).negate());
            case "sort" ->
                addresses.sorted(Arrays.stream(argument(stage, 1).split(",", -1))
                        .map(AddressTemplate::order)
                        .reduce(Comparator::thenComparing)
                        .orElseThrow());
            case "limit" -> addresses.limit(Integer.parseInt(argument(stage, 1)));
            case "offset" -> addresses.skip(Integer.parseInt(argument(stage, 1)));
            default -> throw unknown("function", stage.getFirst());
        };
    }

    private static Stream<Address> usable(Stream<Address> addresses) {
        return addresses
                .filter(address -> address.up && address.isForwardable())
                .sorted(order("default"));
    }

    private static Predicate<Address> matching(String selector, String wanted) {
        return switch (selector) {
            case "name" ->
                address -> Pattern.compile(wanted).matcher(address.device).find();
            case "address" ->
                address -> Pattern.compile(wanted)
                        .matcher(HostNetworks.text(address.ip))
                        .find();
            case "network" ->
                address -> Arrays.stream(wanted.split("\\|", -1))
                        .anyMatch(block -> Cidr.parse(block).contains(address.ip));
            case "type" ->
                address ->
                        wanted.toLowerCase(Locale.ROOT).contains(address.ip instanceof Inet4Address ? "ipv4" : "ipv6");
            case "flag", "flags" ->
                address -> Arrays.stream(wanted.split("\\|", -1)).allMatch(flag -> has(address, flag));
            default -> throw unknown("selector", selector);
        };
    }

    private static boolean has(Address address, String flag) {
        return switch (flag) {
            case "up" -> address.up;
            case "loopback" -> address.ip.isLoopbackAddress();
            case "forwardable", "global unicast" -> address.isForwardable();
            case "link-local unicast" -> address.ip.isLinkLocalAddress();
            default -> throw unknown("flag", flag);
        };
    }

    private static Comparator<Address> order(String key) {
        if (key.startsWith("-")) return order(key.substring(1)).reversed();
        return switch (key.replace("+", "").strip()) {
            case "default" -> Comparator.comparing(address -> !address.onDefaultRoute);
            case "name" -> Comparator.comparing(Address::device);
            case "size" -> Comparator.comparingInt(Address::prefixBits);
            case "private" -> Comparator.comparing(address -> !address.isPrivate());
            case "type" -> Comparator.comparing(address -> address.ip instanceof Inet6Address);
            case "address" -> Comparator.comparing(address -> address.ip.getAddress(), Arrays::compareUnsigned);
            default -> throw unknown("sort order", key);
        };
    }

    private static String show(Stream<Address> addresses, String attribute, String separator) {
        if (!attribute.equals("address") && !attribute.equals("name")) throw unknown("attribute", attribute);
        return addresses
                .map(address -> attribute.equals("name") ? address.device : HostNetworks.text(address.ip))
                .collect(Collectors.joining(separator));
    }

    private static String argument(List<String> stage, int index) {
        if (index < stage.size()) return stage.get(index);
        throw new IllegalArgumentException(
                "an address template lacks a word after \"" + String.join(" ", stage) + "\"");
    }

    private static IllegalArgumentException unknown(String what, String name) {
        return new IllegalArgumentException("Caravan's address templates have no " + what + " \"" + name + "\"");
    }

    /** IPv4 first, and then in the order of the interfaces. */
    private static List<Address> machineAddresses() {
        try {
            String main = HostNetworks.defaultInterface().getName();
            var all = new ArrayList<Address>();
            for (NetworkInterface device : NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .toList()) {
                for (InterfaceAddress address : device.getInterfaceAddresses()) {
                    all.add(new Address(
                            device.getName(),
                            address.getAddress(),
                            address.getNetworkPrefixLength(),
                            device.isUp(),
                            device.getName().equals(main)));
                }
            }
            all.sort(order("type"));
            return all;
        } catch (SocketException e) {
            throw new IllegalArgumentException("cannot list this machine's addresses: " + e.getMessage(), e);
        }
    }
}
