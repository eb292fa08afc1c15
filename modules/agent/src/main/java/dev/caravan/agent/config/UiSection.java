package dev.caravan.agent.config;

import static java.util.stream.Collectors.joining;

import dev.caravan.api.ui.UiSettings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads the {@code ui} block. */
final class UiSection {
    private UiSection() {}

    static UiSettings read(Settings ui) {
        // They are the CLI's, and ours prints none.
        ui.accept("show_cli_hints");
        Map<String, String> policy = new TreeMap<>();
        ui.any("content_security_policy")
                .forEach((directive, sources) -> policy.put(
                        directive.replace('_', '-'),
                        sources instanceof List<?> list
                                ? list.stream().map(String::valueOf).collect(joining(" "))
                                : String.valueOf(sources)));
        Map<String, String> label = new TreeMap<>();
        ui.any("label").forEach((key, value) -> label.put(key, String.valueOf(value)));
        Map<String, String> links = new TreeMap<>();
        for (String program : List.of("Consul", "Vault")) {
            String key = program.toLowerCase(Locale.ROOT);
            String url = String.valueOf(ui.any(key).getOrDefault("ui_url", ""));
            if (url.matches("https?://.+")) links.put(program, url);
            else if (!url.isEmpty()) ui.reject(key, "must have a ui_url that begins with http:// or https://");
        }
        return new UiSettings(ui.flag("enabled", true), policy, label, links);
    }
}
