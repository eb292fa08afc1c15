package dev.caravan.drivers.docker;

import dev.caravan.model.codec.Document;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Sums up the engine's messages about the layers of one pull. */
final class PullProgress {
    private static final double MIB = 1024 * 1024;

    private final Set<String> layers = new HashSet<>();
    private final Set<String> finished = new HashSet<>();
    private final Map<String, Long> sizes = new HashMap<>();
    private final Map<String, Long> received = new HashMap<>();

    void note(Document message) {
        String layer = message.at("id").text();
        switch (message.at("status").text()) {
            case "Pulling fs layer" -> layers.add(layer);
            case "Downloading" -> {
                sizes.put(layer, message.at("progressDetail", "total").number());
                received.put(layer, message.at("progressDetail", "current").number());
            }
            case "Download complete" -> received.put(layer, sizes.getOrDefault(layer, 0L));
            case "Pull complete", "Already exists" -> {
                layers.add(layer);
                finished.add(layer);
            }
            default -> {}
        }
    }

    String summary() {
        return String.format(
                Locale.ROOT,
                "Docker image pull progress: Pulled %d/%d layers (%.1f of %.1f MiB so far known)",
                finished.size(),
                layers.size(),
                mebibytes(received),
                mebibytes(sizes));
    }

    private static double mebibytes(Map<String, Long> bytes) {
        return bytes.values().stream().mapToLong(Long::longValue).sum() / MIB;
    }
}
