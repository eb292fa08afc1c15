package dev.caravan.drivers.docker;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The {@code client.options} that configured Docker before there were plugin blocks. */
final class OlderSettings {
    /** From an option's name, less {@code docker.}, to its place in the plugin block. */
    private static final Map<String, String> PLACES = Map.ofEntries(
            Map.entry("endpoint", "endpoint"),
            Map.entry("auth.config", "auth.config"),
            Map.entry("auth.helper", "auth.helper"),
            Map.entry("tls.cert", "tls.cert"),
            Map.entry("tls.key", "tls.key"),
            Map.entry("tls.ca", "tls.ca"),
            Map.entry("cleanup.image", "gc.image"),
            Map.entry("cleanup.image.delay", "gc.image_delay"),
            Map.entry("cleanup.container", "gc.container"),
            Map.entry("volumes.enabled", "volumes.enabled"),
            Map.entry("volumes.selinuxlabel", "volumes.selinuxlabel"),
            Map.entry("privileged.enabled", "allow_privileged"),
            Map.entry("caps.allowlist", "allow_caps"),
            Map.entry("caps.whitelist", "allow_caps"));

    private OlderSettings() {}

    /** Adds them to the plugin's block. Where both have a setting or block of one name, the plugin's wins. */
    static Map<String, Object> merge(Map<String, Object> plugin, Map<String, String> options) {
        var merged = new TreeMap<String, Object>();
        var blocks = new TreeMap<String, Map<String, Object>>();
        new TreeMap<>(PLACES).forEach((name, place) -> {
            String value = options.get("docker." + name);
            if (value == null) return;
            String[] path = place.split("\\.", -1);
            if (path.length == 2)
                blocks.computeIfAbsent(path[0], _ -> new TreeMap<>()).put(path[1], value);
            else merged.putIfAbsent(place, place.equals("allow_caps") ? List.of(value.split(",", -1)) : value);
        });
        merged.putAll(blocks);
        merged.putAll(plugin);
        return merged;
    }
}
