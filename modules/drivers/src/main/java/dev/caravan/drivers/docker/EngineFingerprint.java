package dev.caravan.drivers.docker;

import dev.caravan.drivers.Fingerprint;
import dev.caravan.drivers.docker.engine.Engine;
import dev.caravan.drivers.docker.engine.Request;
import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Asks an engine about itself. It remembers having seen one, so that an outage shows as ill health. */
final class EngineFingerprint {
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(2);
    private static final Duration LATER_PATIENCE = Duration.ofSeconds(20);

    private final Engine engine;
    private final DockerSettings settings;
    private volatile @Nullable Map<String, String> lastSeen;
    private volatile Duration patience = FIRST_PATIENCE;

    EngineFingerprint(Engine engine, DockerSettings settings) {
        this.engine = engine;
        this.settings = settings;
    }

    Fingerprint take() {
        try {
            Map<String, String> attributes = attributes();
            lastSeen = attributes;
            return Fingerprint.healthy(attributes);
        } catch (IOException e) {
            String reason = String.valueOf(e.getMessage());
            Map<String, String> earlier = lastSeen;
            return earlier == null ? Fingerprint.undetected(reason) : new Fingerprint(true, false, reason, earlier);
        } finally {
            // Only the first look holds up the agent's start.
            patience = LATER_PATIENCE;
        }
    }

    private Map<String, String> attributes() throws IOException {
        Document info = engine.call(Request.get("info"), patience);
        var attributes = new TreeMap<String, String>();
        attributes.put("driver.docker.version", info.at("ServerVersion").text());
        attributes.put("driver.docker.os_type", info.at("OSType").text());
        attributes.put(
                "driver.docker.runtimes", String.join(",", info.at("Runtimes").names()));
        if (settings.allowPrivileged()) attributes.put("driver.docker.privileged.enabled", "true");
        if (settings.allowVolumes()) attributes.put("driver.docker.volumes.enabled", "true");
        if (settings.pidsLimit() > 0) attributes.put("driver.docker.pids.limit", String.valueOf(settings.pidsLimit()));
        engine.call(Request.get("networks"), patience).items().stream()
                .filter(network -> network.at("Name").text().equals("bridge"))
                .flatMap(bridge -> bridge.at("IPAM", "Config").items().stream())
                .map(range -> range.at("Gateway").text())
                .filter(gateway -> !gateway.isEmpty())
                .findFirst()
                .ifPresent(gateway -> attributes.put("driver.docker.bridge_ip", gateway));
        return attributes;
    }
}
