package dev.caravan.node.vault;

import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.vault.VaultClient;
import dev.caravan.integrations.vault.VaultException;
import dev.caravan.integrations.vault.VaultSettings;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.files.StateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Vault that this node's tasks use. Safe for any thread. */
public final class NodeVault implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeVault.class);
    private static final Duration FINGERPRINT_INTERVAL = Duration.ofSeconds(30);
    private static final Retry SEARCH = new Retry(0, Duration.ofMillis(500), Duration.ofSeconds(15));
    private static final int VERSION = 1;

    /** Stored, so that a node which restarts while Vault is away is still fit for the jobs that it runs. */
    record Seen(int version, String address, Map<String, String> attributes) {}

    private final VaultSettings settings;
    private final VaultClient client;
    private final Path file;
    private @Nullable Thread watcher;

    public NodeVault(NodeConfig config) {
        settings = config.vault();
        client = new VaultClient(settings);
        file = config.stateFolder().resolve("vault.json");
    }

    public VaultSettings settings() {
        return settings;
    }

    VaultClient client() {
        return client;
    }

    /** Tells of the node's {@code vault.*} attributes from now on. Once found they stay, so tasks wait here for Vault. */
    public synchronized void fingerprint(Consumer<Map<String, String>> publish) {
        if (!settings.enabled()) return;
        Map<String, String> stored = stored();
        publish.accept(stored);
        watcher = Thread.ofVirtual().name("vault-fingerprint").start(() -> watch(stored, publish));
    }

    @Override
    public synchronized void close() {
        if (watcher != null) watcher.interrupt();
        client.close();
    }

    private void watch(Map<String, String> stored, Consumer<Map<String, String>> publish) {
        Map<String, String> known = stored;
        try {
            for (int failures = 0; ; Thread.sleep(failures == 0 ? FINGERPRINT_INTERVAL : SEARCH.pauseAfter(failures))) {
                try {
                    Map<String, String> found = merge(known, client.health());
                    if (failures > 0 || known.isEmpty()) LOG.info("Vault is available at {}", settings.remote());
                    failures = 0;
                    publish.accept(found);
                    if (!found.equals(known)) store(found);
                    known = found;
                } catch (VaultException e) {
                    if (failures++ == 0) LOG.warn("Vault is not available: {}", e.reason());
                }
            }
        } catch (InterruptedException _) {
            // The agent is stopping.
        }
    }

    private static Map<String, String> merge(Map<String, String> known, VaultClient.Health health) {
        var attributes = new TreeMap<>(known);
        attributes.put("vault.accessible", "true");
        attributes.put("vault.version", health.version().replaceFirst("^Vault v?", ""));
        if (!health.clusterId().isEmpty()) attributes.put("vault.cluster_id", health.clusterId());
        if (!health.clusterName().isEmpty()) attributes.put("vault.cluster_name", health.clusterName());
        return attributes;
    }

    private Map<String, String> stored() {
        try {
            Seen seen = StateFiles.read(file, Seen.class, Seen::version, VERSION);
            return seen.address().equals(settings.remote().toString()) ? seen.attributes() : Map.of();
        } catch (IOException _) {
            return Map.of();
        }
    }

    private void store(Map<String, String> attributes) {
        try {
            StateFiles.write(file, new Seen(VERSION, settings.remote().toString(), attributes), false);
        } catch (IOException e) {
            LOG.warn("cannot store what is known of Vault in {}: {}", file, e.toString());
        }
    }
}
