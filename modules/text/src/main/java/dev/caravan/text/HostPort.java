package dev.caravan.text;

import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host's name or address, and a port. */
public record HostPort(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:\\[([^\\]]+)]|([^:\\s\\[\\]/=]+))(?::([0-9]{1,5}))?");
    private static final int MAX_PORT = 65_535;

    /** @throws IllegalArgumentException unless the text is a host, an IPv6 address, or either with a port */
    public static HostPort parse(String text, int defaultPort) {
        if (text.matches("[0-9a-fA-F.]*(:[0-9a-fA-F.]*){2,}(%.+)?")) return new HostPort(text, defaultPort);
        Matcher form = FORM.matcher(text);
        int port = form.matches() && form.group(3) != null ? Integer.parseInt(form.group(3)) : defaultPort;
        if (!form.matches() || port > MAX_PORT)
            throw new IllegalArgumentException("\"" + text + "\" is not of the form host or host:port");
        return new HostPort(form.group(1) != null ? form.group(1) : form.group(2), port);
    }

    /** Resolves the host. */
    public InetSocketAddress socketAddress() {
        return new InetSocketAddress(host, port);
    }

    @Override
    public String toString() {
        return text(host, port);
    }

    /** With an IPv6 address in brackets. */
    public static String text(String host, int port) {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
