package dev.caravan.node.fingerprint;

import dev.caravan.linux.KernelFiles;
import dev.caravan.model.Id;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.files.StateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a node must never forget: its ID and its dynamic metadata. The file is synced before a change counts. */
record NodeIdentity(int version, Id id, Map<String, String> metaSet, List<String> metaUnset) {
    private static final int VERSION = 1;
    private static final String FILE = "node.json";

    /** Reads the identity, or makes one on the first start. */
    static NodeIdentity load(NodeConfig config) throws IOException {
        Path file = config.stateFolder().resolve(FILE);
        if (!Files.exists(file)) {
            UUID random = UUID.randomUUID();
            Id id = KernelFiles.read(Path.of("/etc/machine-id"))
                    .filter(machine -> config.useHostUuid() && !machine.isEmpty())
                    .map(Id::hashOf)
                    .orElse(new Id(random.getMostSignificantBits(), random.getLeastSignificantBits()));
            return new NodeIdentity(VERSION, id, Map.of(), List.of()).save(config);
        }
        return StateFiles.read(file, NodeIdentity.class, NodeIdentity::version, VERSION);
    }

    NodeIdentity save(NodeConfig config) throws IOException {
        StateFiles.write(config.stateFolder().resolve(FILE), this, !config.devMode());
        return this;
    }

    /** Sets the entries that have a value and unsets the others. Only a static key needs to be remembered as unset. */
    NodeIdentity applying(Map<String, @Nullable String> changes, Set<String> staticKeys) {
        var set = new TreeMap<>(metaSet);
        var unset = new TreeSet<>(metaUnset);
        changes.forEach((key, value) -> {
            set.remove(key);
            unset.remove(key);
            if (value != null) set.put(key, value);
            else if (staticKeys.contains(key)) unset.add(key);
        });
        return new NodeIdentity(version, id, set, List.copyOf(unset));
    }

    NodeMetadata metadata(Map<String, String> configured) {
        var meta = new TreeMap<>(configured);
        meta.putAll(metaSet);
        metaUnset.forEach(meta::remove);
        var dynamic = new TreeMap<String, @Nullable String>(metaSet);
        metaUnset.forEach(key -> dynamic.put(key, null));
        return new NodeMetadata(meta, dynamic, configured);
    }
}
