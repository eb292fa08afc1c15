package dev.caravan.agent.config;

import dev.caravan.template.AddressTemplate;
import dev.caravan.template.value.TemplateException;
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

    /** Fills in a template such as <code>{{ GetPrivateIP }}</code>. Throws as {@link #parse} does if that finds nothing. */
    static String expand(String text) {
        if (!text.contains("{{")) return text;
        try {
            String found = AddressTemplate.evaluate(text).strip();
            if (!found.isEmpty()) return found;
        } catch (TemplateException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        throw new IllegalArgumentException(text + " finds no address on this machine");
    }

    /** Resolves the host. */
    public InetSocketAddress socketAddress() {
        return new InetSocketAddress(host, port);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
