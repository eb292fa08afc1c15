package dev.caravan.node.fingerprint;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.Fingerprint;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.error.NodeException;
import dev.caravan.node.network.Networks;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's current description of itself, made of its machine, its drivers and its metadata. Safe for any thread. */
public final class Profile implements Supplier<NodeProfile> {
    private static final Logger LOG = LoggerFactory.getLogger(Profile.class);
    private static final Pattern META_KEY = Pattern.compile("[\\p{L}\\p{N}_-]+(\\.[\\p{L}\\p{N}_-]+)*");

    private final NodeConfig config;
    private NodeProfile machine;
    private NodeIdentity identity;
    private Map<String, DriverInfo> drivers = Map.of();
    private Consumer<NodeProfile> listener = _ -> {};
    private volatile NodeProfile current;

    public Profile(NodeConfig config, Networks networks) throws IOException {
        this.config = config;
        identity = NodeIdentity.load(config);
        machine = networks.describe(MachineFingerprint.take(identity.id(), config));
        current = compose(machine, drivers, identity.metadata(config.meta()));
    }

    @Override
    public NodeProfile get() {
        return current;
    }

    public synchronized void whenChanged(Consumer<NodeProfile> changed) {
        listener = changed;
    }

    /** Asks each driver whether it works. */
    public void fingerprint(Map<String, Driver> all) {
        var found = new TreeMap<String, Fingerprint>();
        all.forEach((name, driver) -> found.put(name, driver.fingerprint()));
        synchronized (this) {
            var infos = new TreeMap<String, DriverInfo>();
            found.forEach((name, fingerprint) -> infos.put(name, describe(name, fingerprint, drivers.get(name))));
            drivers = infos;
            publish();
        }
    }

    /** Sets the node's host volumes, and adds the attributes that name its volume plugins. */
    public synchronized void offerVolumes(Map<String, NodeProfile.HostVolume> volumes, Map<String, String> plugins) {
        var attributes = new TreeMap<>(machine.attributes());
        attributes.putAll(plugins);
        machine = machine.with()
                .hostVolumes(FrozenMap.copyOf(volumes))
                .attributes(attributes)
                .build();
        publish();
    }

    public synchronized void noteHttps(boolean isServed) {
        machine = machine.withTlsEnabled(isServed);
        publish();
    }

    /** Replaces the attributes whose names have this prefix. */
    public synchronized void offerAttributes(String prefix, Map<String, String> found) {
        var attributes = new TreeMap<>(machine.attributes());
        attributes.keySet().removeIf(name -> name.startsWith(prefix));
        attributes.putAll(found);
        machine = machine.withAttributes(attributes);
        publish();
    }

    public synchronized NodeMetadata metadata() {
        return identity.metadata(config.meta());
    }

    /** Sets the entries that have a value, and unsets those with null. */
    public synchronized NodeMetadata applyMetadata(Map<String, @Nullable String> changes) {
        if (changes.isEmpty()) throw NodeException.badRequest("missing required Meta object");
        for (String key : changes.keySet()) {
            if (!META_KEY.matcher(key).matches()) {
                throw NodeException.badRequest(
                        "\"" + key + "\" is invalid; metadata keys must be valid dotted hcl identifiers");
            }
        }
        try {
            identity = identity.applying(changes, config.meta().keySet()).save(config);
        } catch (IOException e) {
            throw NodeException.failed("cannot store the metadata", e);
        }
        publish();
        return metadata();
    }

    private void publish() {
        NodeProfile composed = compose(machine, drivers, metadata());
        if (composed.equals(current)) return;
        current = composed;
        listener.accept(composed);
    }

    private static NodeProfile compose(NodeProfile machine, Map<String, DriverInfo> drivers, NodeMetadata metadata) {
        var attributes = new TreeMap<>(machine.attributes());
        drivers.forEach((name, info) -> {
            attributes.putAll(info.attributes());
            if (info.detected()) attributes.put("driver." + name, "1");
        });
        return machine.with()
                .attributes(FrozenMap.copyOf(attributes))
                .drivers(drivers)
                .meta(metadata.meta())
                .build();
    }

    /** Keeps the earlier description, and its time, if nothing has changed. */
    private static DriverInfo describe(String name, Fingerprint found, @Nullable DriverInfo earlier) {
        var attributes = new TreeMap<>(found.attributes());
        if (found.detected()) attributes.put("driver." + name, "true");
        Function<@Nullable Instant, DriverInfo> at =
                time -> new DriverInfo(attributes, found.detected(), found.healthy(), found.description(), time);
        if (earlier != null && at.apply(earlier.updateTime()).equals(earlier)) return earlier;
        LOG.debug("driver {}: {}", name, found.description());
        return at.apply(Instant.now());
    }
}
