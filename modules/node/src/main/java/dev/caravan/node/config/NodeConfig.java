package dev.caravan.node.config;

import dev.caravan.integrations.consul.ConsulConfig;
import dev.caravan.integrations.vault.VaultSettings;
import dev.caravan.model.job.Template;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.ReservedResources;
import dev.caravan.text.HostPort;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A node's settings, with every default filled in.
 *
 * @param stateFolder private to the node
 * @param allocFolder holds a folder for each allocation; tasks that run as another user must be able to reach it
 * @param options the free-form {@code client.options}
 * @param plugins each driver's settings, by the driver's name
 * @param chrootEnv what exec and java tasks see of the host, from host path to task path; empty for the default
 * @param serviceDns where it answers for services in DNS; null for nowhere
 * @param cgroupParent where tasks get their cgroups; empty for none
 * @param remoteExec whether users may run commands inside tasks
 * @param devMode enables raw_exec, and stops every task when the agent stops
 */
@RecordBuilder
public record NodeConfig(
        String name,
        String region,
        String datacenter,
        String nodeClass,
        String nodePool,
        String httpAddress,
        boolean servesHttps,
        String introductionToken,
        String version,
        Path stateFolder,
        Path allocFolder,
        Path volumesFolder,
        Path volumePluginFolder,
        Path commonPluginFolder,
        Map<String, String> meta,
        Map<String, String> options,
        Map<String, Map<String, Object>> plugins,
        Map<String, String> chrootEnv,
        Map<String, NodeProfile.HostVolume> hostVolumes,
        Capacity capacity,
        Networking networking,
        Cni cni,
        Downloading downloading,
        Collecting collecting,
        Templating templating,
        ConsulConfig consul,
        VaultSettings vault,
        @Nullable HostPort serviceDns,
        Duration maxKillTimeout,
        String cgroupParent,
        boolean useHostUuid,
        boolean remoteExec,
        boolean devMode)
        implements NodeConfigBuilder.With {

    /** What the node offers. A zero or an empty list leaves it to the fingerprint. */
    public record Capacity(
            long cpuMhz,
            long memoryMb,
            long diskMb,
            List<Integer> reservableCores,
            ReservedResources reserved,
            int maxAllocations) {}

    /**
     * Which addresses and ports tasks get.
     *
     * @param device the interface of the default host network; empty for that of the default route
     * @param preferredFamily "ipv4", "ipv6" or empty
     */
    public record Networking(
            String device,
            String preferredFamily,
            int speedMbits,
            int minDynamicPort,
            int maxDynamicPort,
            List<NodeProfile.HostNetwork> hostNetworks) {}

    /**
     * Where the CNI plugins and networks are, and what the network of mode "bridge" is like.
     *
     * @param subnetIpv6 empty for none
     * @param mapsEveryAddress whether a node with no host networks maps ports on all its addresses
     */
    public record Cni(
            List<Path> pluginFolders,
            Path configFolder,
            String bridgeName,
            String subnet,
            String subnetIpv6,
            boolean hairpin,
            boolean mapsEveryAddress) {}

    /**
     * The limits on each artifact. Zero means none.
     *
     * @param passedVariables those of the agent's environment that git gets
     */
    public record Downloading(
            Duration httpTimeout,
            Duration gitTimeout,
            Duration s3Timeout,
            long maxDownloadBytes,
            long maxUnpackedBytes,
            int maxUnpackedFiles,
            List<String> passedVariables) {}

    /** When the files of ended allocations are deleted. */
    public record Collecting(Duration interval, int maxAllocations, double diskPercent, double inodePercent) {}

    /**
     * What templates may do.
     *
     * @param defaultWait for templates that set none
     * @param waitBounds the least minimum and the greatest maximum that a template may set
     */
    public record Templating(
            boolean sandboxed, List<String> deniedFunctions, Template.Wait defaultWait, Template.Wait waitBounds) {}

    /** The settings of a node with no configuration, which keeps everything under {@code folder}. */
    public static NodeConfig defaults(Path folder) {
        var unset = new Template.Wait(null, null);
        Duration halfHour = Duration.ofMinutes(30);
        long hundredGb = 100_000_000_000L;
        return new NodeConfig(
                "node",
                "global",
                "dc1",
                "",
                "default",
                "127.0.0.1:4646",
                false,
                "",
                "",
                folder.resolve("client"),
                folder.resolve("alloc"),
                folder.resolve("host_volumes"),
                folder.resolve("host_volume_plugins"),
                folder.resolve("common_plugins"),
                Map.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                new Capacity(0, 0, 0, List.of(), ReservedResources.NONE, 0),
                new Networking("", "", 0, 20_000, 32_000, List.of()),
                new Cni(
                        List.of(Path.of("/opt/cni/bin")),
                        Path.of("/opt/cni/config"),
                        "nomad",
                        "172.26.64.0/20",
                        "",
                        false,
                        true),
                new Downloading(halfHour, halfHour, halfHour, hundredGb, hundredGb, 4096, List.of()),
                new Collecting(Duration.ofMinutes(1), 50, 80, 70),
                new Templating(true, List.of("executeTemplate", "plugin", "writeToFile"), unset, unset),
                ConsulConfig.OFF,
                VaultSettings.OFF,
                null,
                Duration.ofSeconds(30),
                "caravan.slice",
                false,
                true,
                false);
    }

    /** An option that lists names with commas between them. */
    public Set<String> listOption(String key, String fallback) {
        return Arrays.stream(options.getOrDefault(key, fallback).split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether the options' allow and deny lists for a kind, "driver" or "fingerprint", let this one be used. */
    public boolean allows(String kind, String name) {
        Set<String> allowed = listOption(kind + ".allowlist", options.getOrDefault(kind + ".whitelist", ""));
        Set<String> denied = listOption(kind + ".denylist", options.getOrDefault(kind + ".blacklist", ""));
        return !denied.contains(name) && (allowed.isEmpty() || allowed.contains(name));
    }
}
