package dev.caravan.node.network;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.drivers.Driver;
import dev.caravan.integrations.cni.Attachment;
import dev.caravan.integrations.cni.CniNetwork;
import dev.caravan.integrations.cni.CniPlugins;
import dev.caravan.integrations.cni.CniResult;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Network;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NodeResources;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.environment.Environment;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The network modes that this node offers, and what its allocations share to join them. Safe for any thread. */
public final class Networks {
    private static final String BRIDGE = "bridge";
    private static final CniNetwork LOOPBACK = new CniNetwork("loopback", "0.4.0", List.of(Map.of("type", "loopback")));

    private final NodeConfig config;
    private final Map<String, Driver> drivers;
    private final CniPlugins plugins;
    private final Bridge bridge;
    private final Map<String, CniNetwork> byMode = new TreeMap<>();
    private final Set<String> everJoined = ConcurrentHashMap.newKeySet();

    /** Without root it offers no mode. */
    public Networks(NodeConfig config, Map<String, Driver> drivers, boolean asRoot) {
        this.config = config;
        this.drivers = drivers;
        plugins = new CniPlugins(config.cni().pluginFolders());
        bridge = new Bridge(config.cni());
        if (!asRoot) return;
        byMode.put(BRIDGE, bridge.network());
        CniNetwork.loadAll(config.cni().configFolder()).forEach((name, network) -> byMode.put("cni/" + name, network));
    }

    /** Adds the modes, and the versions of the plugins, to a node's description. */
    public NodeProfile describe(NodeProfile node) {
        var attributes = new TreeMap<>(node.attributes());
        plugins.versions().forEach((name, version) -> attributes.put("plugins.cni.version." + name, version));
        attributes.put("nomad.bridge.hairpin_mode", String.valueOf(config.cni().hairpin()));
        NodeResources had = node.nodeResources();
        var networks = new ArrayList<>(had.nodeNetworks());
        byMode.keySet()
                .forEach(mode -> networks.add(new NodeResources.Network(
                        mode, mode.equals(BRIDGE) ? config.cni().bridgeName() : "", "", 0, List.of())));
        return node.withAttributes(attributes)
                .withNodeResources(new NodeResources(
                        had.cpu(),
                        had.memory(),
                        had.disk(),
                        List.copyOf(networks),
                        had.minDynamicPort(),
                        had.maxDynamicPort()));
    }

    /** The network of an allocation, as an earlier agent left it if there was one. */
    public AllocationNetwork of(Id allocation) {
        return new AllocationNetwork(this, allocation, stateFolder().resolve(allocation.toString()));
    }

    /** Takes down the networks that allocations which are gone have left behind. */
    public void releaseAllBut(Predicate<Id> known) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Files.createDirectories(stateFolder()))) {
            for (Path file : files) {
                Id.tryParse(file.getFileName().toString())
                        .filter(known.negate())
                        .ifPresent(id -> of(id).release());
            }
        }
    }

    Map<String, Driver> drivers() {
        return drivers;
    }

    /** Nothing for mode "none". */
    Optional<Attachment> plan(Allocation allocation, Network wanted, Environment environment) throws IOException {
        if (wanted.mode().equals("none")) return Optional.empty();
        CniNetwork network = byMode.get(wanted.mode());
        if (network == null) throw new IOException("this node has no network \"" + wanted.mode() + "\"");
        var arguments = new TreeMap<String, String>();
        if (wanted.cni() != null)
            wanted.cni()
                    .args()
                    .forEach((name, value) -> arguments.put(environment.fill(name), environment.fill(value)));
        for (String name :
                List.of("NOMAD_REGION", "NOMAD_NAMESPACE", "NOMAD_JOB_ID", "NOMAD_GROUP_NAME", "NOMAD_ALLOC_ID")) {
            arguments.put(name, requireNonNullElse(environment.lookUp(name), ""));
        }
        Optional<String> redirection = Redirection.of(allocation, environment.node());
        if (redirection.isPresent()) {
            arguments.put(Redirection.ARGUMENT, redirection.get());
            network = Redirection.addPluginTo(network);
        }
        boolean anyAddress = config.cni().mapsEveryAddress()
                && config.networking().hostNetworks().isEmpty();
        List<Attachment.PortMapping> ports = allocation.resources().ports().stream()
                .map(port -> new Attachment.PortMapping(anyAddress ? "" : port.hostIp(), port.value(), port.inside()))
                .toList();
        return Optional.of(new Attachment(network, allocation.id().toString(), arguments, ports));
    }

    void raiseLoopback(Id allocation, Path namespace) throws IOException, InterruptedException {
        if (plugins.find("loopback").isEmpty()) return;
        plugins.add(new Attachment(LOOPBACK, allocation.toString(), Map.of(), List.of()), namespace);
    }

    CniResult attach(Attachment attachment, Path namespace) throws IOException, InterruptedException {
        String name = attachment.network().name();
        CniResult result =
                everJoined.contains(name) ? plugins.add(attachment, namespace) : attachFirst(attachment, namespace);
        if (attachment.network().plugins().containsAll(bridge.network().plugins())) bridge.admitTraffic();
        return result;
    }

    void detach(Attachment attachment, @Nullable Path namespace, CniResult result)
            throws IOException, InterruptedException {
        plugins.delete(attachment, namespace, result);
    }

    /** The first attachment makes the device and the firewall's chains, and plugins that race to do so fail. */
    private synchronized CniResult attachFirst(Attachment attachment, Path namespace)
            throws IOException, InterruptedException {
        CniResult result = plugins.add(attachment, namespace);
        everJoined.add(attachment.network().name());
        return result;
    }

    private Path stateFolder() {
        return config.stateFolder().resolve("networks");
    }
}
