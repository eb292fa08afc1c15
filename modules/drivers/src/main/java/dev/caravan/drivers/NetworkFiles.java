package dev.caravan.drivers;

import java.util.ArrayList;
import java.util.List;

/** The text of /etc/resolv.conf and /etc/hosts for a task that has its own. */
public final class NetworkFiles {
    private NetworkFiles() {}

    /** {@code hostLines} are those of the host's resolv.conf, which fill in what {@code dns} leaves out. */
    public static String resolver(TaskNetwork.Dns dns, List<String> hostLines) {
        var lines = new ArrayList<String>();
        dns.servers().forEach(server -> lines.add("nameserver " + oneLine(server)));
        if (!dns.searches().isEmpty()) lines.add("search " + oneLine(String.join(" ", dns.searches())));
        if (!dns.options().isEmpty()) lines.add("options " + oneLine(String.join(" ", dns.options())));
        for (String line : hostLines) {
            if ((line.startsWith("nameserver") && dns.servers().isEmpty())
                    || (line.startsWith("search") && dns.searches().isEmpty())
                    || (line.startsWith("options") && dns.options().isEmpty())) {
                lines.add(line);
            }
        }
        return String.join("\n", lines) + "\n";
    }

    /** {@code extraHosts} are written {@code NAME:ADDRESS}. */
    public static String hosts(String address, String hostname, List<String> extraHosts) {
        var lines = new ArrayList<>(List.of("127.0.0.1 localhost", "::1 localhost ip6-localhost ip6-loopback"));
        if (!address.isEmpty() && !hostname.isEmpty()) lines.add(address + " " + oneLine(hostname));
        for (String extra : extraHosts) {
            int colon = extra.indexOf(':');
            lines.add(oneLine(extra.substring(colon + 1) + " " + extra.substring(0, colon)));
        }
        return String.join("\n", lines) + "\n";
    }

    private static String oneLine(String text) {
        return text.replace('\n', ' ');
    }
}
