package dev.caravan.node.volume;

import dev.caravan.model.Id;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.error.NodeException;
import dev.caravan.node.files.StateFiles;
import dev.caravan.node.fingerprint.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's dynamic host volumes. It keeps them on disk, and lists them in the node's profile. Safe for any thread. */
public final class LocalVolumes {
    private static final Logger LOG = LoggerFactory.getLogger(LocalVolumes.class);
    private static final int VERSION = 1;

    private record Stored(int version, List<DynamicVolume> volumes) {}

    private final NodeConfig config;
    private final Profile profile;
    private final Path file;
    private final Map<String, VolumePlugin> plugins = new TreeMap<>();
    private final Map<Id, DynamicVolume> volumes = new TreeMap<>();

    /** Those that their plugin could not bring back after a restart. */
    private final Set<Id> broken = new HashSet<>();

    private LocalVolumes(NodeConfig config, Profile profile) {
        this.config = config;
        this.profile = profile;
        file = config.stateFolder().resolve("host-volumes.json");
    }

    /** Finds the plugins, and has each volume made again, since a reboot may have unmounted it. */
    public static LocalVolumes open(NodeConfig config, Profile profile) throws IOException {
        LocalVolumes opened = new LocalVolumes(config, profile);
        try {
            opened.findPlugins();
            opened.restore();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while restoring host volumes", e);
        }
        opened.publish();
        return opened;
    }

    private void findPlugins() throws IOException, InterruptedException {
        plugins.put(DynamicVolume.BUILT_IN_PLUGIN, new MkdirPlugin(config.volumesFolder()));
        if (!Files.isDirectory(config.volumePluginFolder())) return;
        try (Stream<Path> files = Files.list(config.volumePluginFolder())) {
            for (Path program : files.filter(Files::isRegularFile)
                    .filter(Files::isExecutable)
                    .toList()) {
                try {
                    plugins.putIfAbsent(
                            program.getFileName().toString(), ExternalPlugin.load(program, config.volumesFolder()));
                } catch (IOException e) {
                    LOG.warn("the host volume plugin {} is not used: {}", program, e.getMessage());
                }
            }
        }
    }

    private void restore() throws IOException, InterruptedException {
        if (!Files.exists(file)) return;
        for (DynamicVolume volume :
                StateFiles.read(file, Stored.class, Stored::version, VERSION).volumes()) {
            volumes.put(volume.key(), volume);
            try {
                make(volume);
            } catch (IOException e) {
                broken.add(volume.key());
                LOG.error("cannot restore the host volume {}: {}", volume.key(), e.getMessage());
            }
        }
    }

    /** Makes or updates a volume, and returns it with its path and size. */
    public synchronized DynamicVolume provide(DynamicVolume asked) throws InterruptedException {
        boolean hasNamesake = config.hostVolumes().containsKey(asked.name())
                || volumes.values().stream()
                        .anyMatch(other -> other.name().equals(asked.name())
                                && !other.key().equals(asked.key()));
        if (hasNamesake) {
            throw NodeException.badRequest("the node already has a volume named \"" + asked.name() + "\"");
        }
        try {
            DynamicVolume made = make(asked);
            volumes.put(made.key(), made);
            broken.remove(made.key());
            save();
            return made;
        } catch (IOException e) {
            throw NodeException.failed("cannot create the volume", e);
        }
    }

    /** A volume that was only registered keeps its files. */
    public synchronized void remove(Id id) throws InterruptedException {
        DynamicVolume volume = volumes.get(id);
        if (volume == null) return;
        try {
            if (!volume.pluginId().isEmpty()) pluginOf(volume).delete(volume);
            volumes.remove(id);
            save();
        } catch (IOException e) {
            throw NodeException.failed("cannot delete the volume", e);
        }
    }

    private DynamicVolume make(DynamicVolume volume) throws IOException, InterruptedException {
        if (volume.pluginId().isEmpty()) {
            if (!Files.exists(Path.of(volume.hostPath()))) throw new IOException(volume.hostPath() + " does not exist");
            return volume;
        }
        VolumePlugin.Made made = pluginOf(volume).create(volume);
        return volume.with().hostPath(made.path()).capacityBytes(made.bytes()).build();
    }

    private VolumePlugin pluginOf(DynamicVolume volume) throws IOException {
        VolumePlugin plugin = plugins.get(volume.pluginId());
        if (plugin == null) throw new IOException("the node has no plugin \"" + volume.pluginId() + "\"");
        return plugin;
    }

    private void save() throws IOException {
        StateFiles.write(file, new Stored(VERSION, List.copyOf(volumes.values())), !config.devMode());
        publish();
    }

    private void publish() {
        Map<String, NodeProfile.HostVolume> offered = new TreeMap<>(config.hostVolumes());
        for (DynamicVolume volume : volumes.values()) {
            if (broken.contains(volume.key())) continue;
            offered.putIfAbsent(
                    volume.name(), new NodeProfile.HostVolume(volume.name(), volume.hostPath(), false, volume.id()));
        }
        Map<String, String> attributes = new TreeMap<>();
        plugins.forEach((name, plugin) -> attributes.put(DynamicVolume.attributeOf(name), plugin.version()));
        profile.offerVolumes(offered, attributes);
    }
}
