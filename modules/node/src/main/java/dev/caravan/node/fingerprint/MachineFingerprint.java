package dev.caravan.node.fingerprint;

import dev.caravan.linux.Cgroups;
import dev.caravan.linux.KernelFiles;
import dev.caravan.linux.Signal;
import dev.caravan.model.Id;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.node.NumberRanges;
import dev.caravan.model.node.ReservedResources;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.stats.HostMeter;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Measures the machine once, and names what it finds as Nomad does, since jobs have constraints on those names. */
public final class MachineFingerprint {
    /** The Nomad release whose job files we take, which is what constraints on {@code nomad.version} ask about. */
    private static final String NOMAD_VERSION = "1.11.3";

    private static final long MB = 1024 * 1024;

    private MachineFingerprint() {}

    /** A profile with no drivers and no metadata yet. */
    public static NodeProfile take(Id id, NodeConfig config) throws IOException {
        NodeConfig.Capacity capacity = config.capacity();
        Processors processors = Processors.detect();
        FileStore disk = Files.getFileStore(config.allocFolder());
        long memoryBytes = capacity.memoryMb() > 0 ? capacity.memoryMb() * MB : HostMeter.memoryBytes("MemTotal");
        List<Integer> reservable =
                (capacity.reservableCores().isEmpty() ? processors.cores() : capacity.reservableCores());
        var cpu = new NodeResources.Cpu(
                capacity.cpuMhz() > 0
                        ? capacity.cpuMhz()
                        : processors.mhzPerCore() * processors.cores().size(),
                processors.cores().size(),
                reservable.stream().filter(processors.cores()::contains).toList());
        NodeConfig.Networking networking = config.networking();
        var resources = new NodeResources(
                cpu,
                new NodeResources.Memory(memoryBytes / MB),
                new NodeResources.Disk(capacity.diskMb() > 0 ? capacity.diskMb() : disk.getTotalSpace() / MB),
                HostNetworks.detect(networking),
                networking.minDynamicPort(),
                networking.maxDynamicPort());

        var attributes = new TreeMap<String, String>();
        describeSystem(attributes, config);
        describeCpu(attributes, processors, cpu, capacity.reserved());
        attributes.put("memory.totalbytes", String.valueOf(memoryBytes));
        attributes.put("unique.storage.volume", disk.name());
        attributes.put("unique.storage.bytestotal", String.valueOf(disk.getTotalSpace()));
        resources.nodeNetworks().stream()
                .flatMap(network -> network.addresses().stream())
                .min(Comparator.comparing(address -> !address.alias().equals("default")))
                .ifPresent(address -> attributes.put("unique.network.ip-address", address.address()));
        attributes.values().removeIf(String::isEmpty);

        var hostNetworks = new TreeMap<String, NodeProfile.HostNetwork>();
        networking.hostNetworks().forEach(network -> hostNetworks.put(network.name(), network));
        return new NodeProfile(
                id,
                config.name(),
                config.datacenter(),
                config.nodeClass(),
                config.nodePool(),
                config.httpAddress(),
                config.servesHttps(),
                attributes,
                Map.of(),
                Map.of(),
                resources,
                reserved(capacity.reserved(), cpu),
                hostNetworks,
                config.hostVolumes(),
                capacity.maxAllocations(),
                null);
    }

    public static String hostname() {
        return kernel("hostname");
    }

    /** Cores that are reserved count as their share of the MHz. */
    private static ReservedResources reserved(ReservedResources configured, NodeResources.Cpu cpu) {
        List<Integer> cores = configured.cpu().reservedCpuCores();
        if (cores.isEmpty()) return configured;
        var withheld = new ReservedResources.Cpu(cpu.cpuShares() / cpu.totalCpuCores() * cores.size(), cores);
        return new ReservedResources(withheld, configured.memory(), configured.disk(), configured.networks());
    }

    private static void describeCpu(
            Map<String, String> attributes, Processors processors, NodeResources.Cpu cpu, ReservedResources reserved) {
        attributes.put("cpu.arch", System.getProperty("os.arch", "").replace("aarch64", "arm64"));
        attributes.put("cpu.modelname", processors.model());
        attributes.put("cpu.frequency", String.valueOf(processors.mhzPerCore()));
        attributes.put("cpu.numcores", String.valueOf(cpu.totalCpuCores()));
        attributes.put(
                "cpu.reservablecores", String.valueOf(cpu.reservableCpuCores().size()));
        attributes.put("cpu.totalcompute", String.valueOf(cpu.cpuShares()));
        attributes.put(
                "cpu.usablecompute",
                String.valueOf(cpu.cpuShares() - reserved(reserved, cpu).cpu().cpuShares()));
        BitSet numaNodes = NumberRanges.parse(
                KernelFiles.read(Path.of("/sys/devices/system/node/online")).orElse(""));
        attributes.put("numa.node.count", String.valueOf(Math.max(1, numaNodes.cardinality())));
        numaNodes.stream()
                .forEach(n -> attributes.put(
                        "numa.node" + n + ".cores",
                        KernelFiles.read(Path.of("/sys/devices/system/node/node" + n, "cpulist"))
                                .orElse("")));
    }

    private static void describeSystem(Map<String, String> attributes, NodeConfig config) {
        attributes.put("kernel.name", "linux");
        attributes.put("kernel.version", kernel("osrelease"));
        attributes.put("kernel.arch", System.getProperty("os.arch", "").replace("amd64", "x86_64"));
        attributes.put("unique.hostname", hostname());
        attributes.put("unique.advertise.address", config.httpAddress());
        String distribution = osRelease("ID=");
        attributes.put("os.name", distribution.equals("rhel") ? "redhat" : distribution);
        attributes.put(
                "os.version",
                KernelFiles.read(Path.of("/etc/debian_version"))
                        .filter(_ -> distribution.equals("debian"))
                        .orElseGet(() -> osRelease("VERSION_ID=")));
        attributes.put(
                "os.signals", Arrays.stream(Signal.values()).map(Signal::name).collect(Collectors.joining(",")));
        int cgroups = Cgroups.version(Cgroups.MOUNT);
        if (cgroups > 0) attributes.put("os.cgroups.version", String.valueOf(cgroups));
        attributes.put("nomad.version", NOMAD_VERSION);
        attributes.put("nomad.service_discovery", "true");
        attributes.put("plugins.secrets.nomad.version", "1.0.0");
        attributes.put("caravan.version", config.version());
    }

    private static String kernel(String name) {
        return KernelFiles.read(Path.of("/proc/sys/kernel", name)).orElse("");
    }

    private static String osRelease(String label) {
        return KernelFiles.field(Path.of("/etc/os-release"), label).orElse("").replace("\"", "");
    }
}
