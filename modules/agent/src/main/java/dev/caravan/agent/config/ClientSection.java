package dev.caravan.agent.config;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.integrations.http.Retry;
import dev.caravan.model.ByteSizes;
import dev.caravan.model.job.Template;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.node.NumberRanges;
import dev.caravan.model.node.ReservedResources;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.consul.NodeConsul;
import dev.caravan.text.Cidr;
import dev.caravan.text.HostPort;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code client} and {@code plugin} blocks of an agent that runs tasks.
 *
 * @param servers RPC addresses, each {@code host:port}
 */
public record ClientSection(List<String> servers, NodeConfig node) {
    private static final int DEFAULT_RPC_PORT = 4647;
    private static final int DEFAULT_DNS_PORT = 8653;
    private static final int MAX_PORT = 65_535;

    /** {@code base} has the defaults, and what the top level of the configuration says. */
    static ClientSection read(Settings root, NodeConfig base) {
        Settings client = root.block("client");
        var plugins = new TreeMap<String, Map<String, Object>>();
        root.block("plugin").labelled().forEach((name, plugin) -> plugins.put(name, plugin.any("config")));
        var meta = new TreeMap<>(NodeConsul.DEFAULT_META);
        meta.putAll(client.map("meta"));
        NodeConfig node = base.with()
                .nodeClass(client.text("node_class", ""))
                .nodePool(client.parsed("node_pool", ClientSection::poolName, base.nodePool()))
                .stateFolder(requireNonNullElse(client.absolutePath("state_dir"), base.stateFolder()))
                .allocFolder(requireNonNullElse(client.absolutePath("alloc_dir"), base.allocFolder()))
                .volumesFolder(requireNonNullElse(client.absolutePath("host_volumes_dir"), base.volumesFolder()))
                .volumePluginFolder(
                        requireNonNullElse(client.absolutePath("host_volume_plugin_dir"), base.volumePluginFolder()))
                .commonPluginFolder(
                        requireNonNullElse(client.absolutePath("common_plugin_dir"), base.commonPluginFolder()))
                .vault(VaultSection.forNode(root, System.getenv()))
                .introductionToken(client.text("intro_token", ""))
                .meta(meta)
                .options(client.map("options"))
                .plugins(plugins)
                .chrootEnv(client.map("chroot_env"))
                .hostVolumes(hostVolumes(client))
                .capacity(capacity(client))
                .cni(cni(client, base.cni()))
                .serviceDns(serviceDns(root))
                .networking(networking(client, base.networking()))
                .downloading(downloading(client.block("artifact"), base.downloading()))
                .collecting(collecting(client, base.collecting()))
                .templating(templating(client.block("template"), base.templating()))
                .maxKillTimeout(client.duration("max_kill_timeout", base.maxKillTimeout()))
                .cgroupParent(client.text("cgroup_parent", base.cgroupParent()))
                .remoteExec(!client.flag("disable_remote_exec", false))
                .useHostUuid(!client.flag("no_host_uuid", true))
                .build();
        client.accept("cpu_disable_dmidecode");
        if (!client.flag("nomad_service_discovery", true))
            client.caution(
                    "nomad_service_discovery",
                    "cannot be turned off: every node can run services with provider \"nomad\"");
        // A node never gives up on its servers, and retries within seconds.
        client.block("server_join").accept("retry_interval", "retry_max");
        List<String> servers = Stream.concat(
                        addresses(client, "servers"), addresses(client.block("server_join"), "retry_join"))
                .distinct()
                .toList();
        return new ClientSection(servers, node);
    }

    private static Stream<String> addresses(Settings block, String key) {
        return Addresses.listed(block, key, DEFAULT_RPC_PORT).map(HostPort::toString);
    }

    /** DNS takes no token, so with ACLs on only this machine may ask, unless the operator says otherwise. */
    private static @Nullable HostPort serviceDns(Settings root) {
        Settings dns = root.block("client").block("service_dns");
        if (!dns.isGiven()) return null;
        int port = dns.number("port", DEFAULT_DNS_PORT, 1, MAX_PORT);
        String common = root.block("acl").flag("enabled", false)
                ? "127.0.0.1"
                : Listener.read(root, "http", 0).bind().host();
        String host = dns.parsed("address", ClientSection::ipAddress, common);
        return dns.flag("enabled", true) ? new HostPort(host, port) : null;
    }

    private static String ipAddress(String text) {
        return InetAddress.ofLiteral(Addresses.expand(text)).getHostAddress();
    }

    private static String poolName(String name) {
        if (name.equals("all"))
            throw new IllegalArgumentException("a node is not allowed to register in node pool \"all\"");
        if (name.matches("[a-zA-Z0-9_-]{1,128}")) return name;
        throw new IllegalArgumentException("a pool's name has up to 128 letters, digits, dashes and underscores");
    }

    private static NodeConfig.Capacity capacity(Settings client) {
        Settings reserved = client.block("reserved");
        return new NodeConfig.Capacity(
                client.number("cpu_total_compute", 0),
                client.number("memory_total_mb", 0),
                client.number("disk_free_mb", client.number("disk_total_mb", 0)),
                cores(client, "reservable_cores"),
                new ReservedResources(
                        new ReservedResources.Cpu(reserved.number("cpu", 0), cores(reserved, "cores")),
                        new NodeResources.Memory(reserved.number("memory", 0)),
                        new NodeResources.Disk(reserved.number("disk", 0)),
                        new ReservedResources.Networks(ports(reserved))),
                client.number("node_max_allocs", 0));
    }

    private static List<Integer> cores(Settings block, String key) {
        return block.parsed(key, NumberRanges::parse, new BitSet()).stream()
                .boxed()
                .toList();
    }

    private static String ports(Settings block) {
        block.parsed("reserved_ports", NumberRanges::parse, new BitSet());
        return block.text("reserved_ports", "");
    }

    private static NodeConfig.Networking networking(Settings client, NodeConfig.Networking defaults) {
        var hostNetworks = new ArrayList<NodeProfile.HostNetwork>();
        client.block("host_network").labelled().forEach((name, network) -> {
            network.parsed("cidr", text -> Optional.of(Cidr.parse(text)), Optional.empty());
            hostNetworks.add(new NodeProfile.HostNetwork(
                    name,
                    network.text("cidr", ""),
                    network.parsed("interface", Addresses::expand, ""),
                    ports(network)));
        });
        String family = client.text("preferred_address_family", "");
        if (!Set.of("", "ipv4", "ipv6").contains(family))
            client.reject("preferred_address_family", "must be \"ipv4\" or \"ipv6\"");
        int min = client.number("min_dynamic_port", defaults.minDynamicPort(), 1, MAX_PORT);
        int max = client.number("max_dynamic_port", defaults.maxDynamicPort(), 1, MAX_PORT);
        if (min > max) client.reject("min_dynamic_port", "(" + min + ") is above max_dynamic_port (" + max + ")");
        return new NodeConfig.Networking(
                client.parsed("network_interface", Addresses::expand, ""),
                family,
                client.number("network_speed", 0),
                min,
                max,
                hostNetworks);
    }

    private static Map<String, NodeProfile.HostVolume> hostVolumes(Settings client) {
        var volumes = new TreeMap<String, NodeProfile.HostVolume>();
        client.block("host_volume").labelled().forEach((name, volume) -> {
            String path = volume.text("path", "");
            if (path.isEmpty() || path.indexOf(0) >= 0) volume.reject("path", "must be set");
            else
                volumes.put(
                        name,
                        new NodeProfile.HostVolume(
                                name, Path.of(path).toAbsolutePath().toString(), volume.flag("read_only", false)));
        });
        return volumes;
    }

    private static NodeConfig.Cni cni(Settings client, NodeConfig.Cni defaults) {
        return new NodeConfig.Cni(
                client.parsed("cni_path", ClientSection::folders, defaults.pluginFolders()),
                client.parsed("cni_config_dir", Path::of, defaults.configFolder()),
                client.text("bridge_network_name", defaults.bridgeName()),
                client.parsed("bridge_network_subnet", text -> subnet(text, false), defaults.subnet()),
                client.parsed("bridge_network_subnet_ipv6", text -> subnet(text, true), defaults.subnetIpv6()),
                client.flag("bridge_network_hairpin_mode", defaults.hairpin()),
                client.flag("bind_wildcard_default_host_network", defaults.mapsEveryAddress()));
    }

    private static List<Path> folders(String searchPath) {
        return Arrays.stream(searchPath.split(":", -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder).toAbsolutePath())
                .toList();
    }

    private static String subnet(String text, boolean ipv6) {
        Cidr.parse(text);
        if (text.contains(":") != ipv6)
            throw new IllegalArgumentException("\"" + text + "\" is not an " + (ipv6 ? "IPv6" : "IPv4") + " block");
        return text;
    }

    private static NodeConfig.Downloading downloading(Settings artifact, NodeConfig.Downloading defaults) {
        return new NodeConfig.Downloading(
                artifact.duration("http_read_timeout").orElse(defaults.httpTimeout()),
                artifact.duration("git_timeout").orElse(defaults.gitTimeout()),
                artifact.duration("s3_timeout").orElse(defaults.s3Timeout()),
                artifact.parsed("http_max_size", ByteSizes::parse, defaults.maxDownloadBytes()),
                artifact.parsed("decompression_size_limit", ByteSizes::parse, defaults.maxUnpackedBytes()),
                artifact.number("decompression_file_count_limit", defaults.maxUnpackedFiles()),
                Arrays.stream(artifact.text("set_environment_variables", "").split(",", -1))
                        .map(String::strip)
                        .toList());
    }

    private static NodeConfig.Collecting collecting(Settings client, NodeConfig.Collecting defaults) {
        return new NodeConfig.Collecting(
                client.duration("gc_interval", defaults.interval()),
                client.number("gc_max_allocs", defaults.maxAllocations()),
                client.decimal("gc_disk_usage_threshold", defaults.diskPercent()),
                client.decimal("gc_inode_usage_threshold", defaults.inodePercent()));
    }

    private static NodeConfig.Templating templating(Settings template, NodeConfig.Templating defaults) {
        List<String> denied = Stream.of("function_denylist", "function_blacklist")
                .filter(template::has)
                .findFirst()
                .map(template::list)
                .orElse(defaults.deniedFunctions());
        return new NodeConfig.Templating(
                !template.flag("disable_file_sandbox", false),
                denied,
                span(template.block("wait")),
                span(template.block("wait_bounds")));
    }

    private static Template.Wait span(Settings block) {
        Duration min = block.duration("min").orElse(null);
        Duration max = block.duration("max").orElse(null);
        if (min != null && max != null && min.compareTo(max) > 0) block.reject("min", "is above max");
        return new Template.Wait(min, max);
    }

    static Retry retry(Settings block, Retry defaults) {
        return new Retry(
                block.number("attempts", defaults.attempts()),
                block.duration("backoff", defaults.backoff()),
                block.duration("max_backoff").orElse(defaults.maxBackoff()));
    }
}
