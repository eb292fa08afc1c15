package dev.caravan.protocol;

import java.net.InetSocketAddress;

/** The written form of network addresses: {@code host:port}, or {@code [ipv6]:port}. */
final class Addresses {
    private Addresses() {}

    static String format(String host, int port) {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    static String format(InetSocketAddress address) {
        return format(address.getHostString(), address.getPort());
    }

    static InetSocketAddress parse(String address) {
        int colon = address.lastIndexOf(':');
        String port = address.substring(colon + 1);
        if (colon < 1 || !port.matches("\\d{1,5}")) {
            throw new IllegalArgumentException("address \"" + address + "\" is not of the form host:port");
        }
        String host = address.substring(0, colon);
        boolean bracketed = host.startsWith("[") && host.endsWith("]");
        return InetSocketAddress.createUnresolved(
                bracketed ? host.substring(1, host.length() - 1) : host, Integer.parseInt(port));
    }
}
