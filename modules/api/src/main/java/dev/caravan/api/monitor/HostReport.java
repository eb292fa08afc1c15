package dev.caravan.api.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.codec.Json;
import dev.caravan.node.stats.HostMeter;
import dev.caravan.node.stats.HostStats;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code /v1/agent/host} says about the agent's machine. */
record HostReport(
        @Json("OS") String os,
        List<Map<String, String>> network,
        String resolvConf,
        String hosts,
        Map<String, String> environment,
        Map<String, Disk> disk) {

    /** No rule can tell which variables hold secrets, so only these show their values. */
    private static final Set<String> HARMLESS = Set.of(
            "HOME",
            "HOSTNAME",
            "JAVA_HOME",
            "LANG",
            "LC_ALL",
            "LOGNAME",
            "PATH",
            "PWD",
            "SHELL",
            "TERM",
            "TMPDIR",
            "TZ",
            "USER");

    record Disk(@Json("DiskMB") long diskMb, @Json("UsedMB") long usedMb) {}

    static HostReport read() throws IOException {
        String os = Stream.of("os.arch", "os.version", "os.name")
                .map(System::getProperty)
                .collect(Collectors.joining(" "));
        return new HostReport(
                os,
                addresses(),
                contents("/etc/resolv.conf"),
                contents("/etc/hosts"),
                redacted(System.getenv()),
                disks());
    }

    static Map<String, String> redacted(Map<String, String> environment) {
        Map<String, String> shown = new TreeMap<>(environment);
        shown.replaceAll((name, value) -> HARMLESS.contains(name) ? value : "<redacted>");
        return shown;
    }

    private static List<Map<String, String>> addresses() throws IOException {
        List<Map<String, String>> all = new ArrayList<>();
        for (NetworkInterface device : NetworkInterface.networkInterfaces().toList()) {
            for (InterfaceAddress each : device.getInterfaceAddresses()) {
                String address = each.getAddress().getHostAddress().replaceFirst("%.*", "");
                all.add(new TreeMap<>(Map.of(
                        "name",
                        device.getName(),
                        "address",
                        address,
                        "mask_bits",
                        String.valueOf(each.getNetworkPrefixLength()),
                        "string",
                        address + "/" + each.getNetworkPrefixLength(),
                        "type",
                        each.getAddress() instanceof Inet4Address ? "IPv4" : "IPv6")));
            }
        }
        return all;
    }

    private static Map<String, Disk> disks() {
        Map<String, Disk> disks = new TreeMap<>();
        for (HostStats.Disk disk : HostMeter.disks())
            disks.put(disk.mountpoint(), new Disk(disk.size() >> 20, disk.used() >> 20));
        return disks;
    }

    private static String contents(String file) {
        try {
            return new String(Files.readAllBytes(Path.of(file)), UTF_8);
        } catch (IOException e) {
            return "cannot read it: " + e;
        }
    }
}
