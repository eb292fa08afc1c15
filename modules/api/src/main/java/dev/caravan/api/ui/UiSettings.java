package dev.caravan.api.ui;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/**
 * The agent's {@code ui} block.
 *
 * @param policy directives of the Content-Security-Policy that take the place of ours
 * @param label its {@code text}, {@code background_color} and {@code text_color}
 * @param links to other programs' UIs, by their titles
 */
public record UiSettings(
        boolean enabled, Map<String, String> policy, Map<String, String> label, Map<String, String> links) {
    private static final Map<String, String> STRICT_POLICY = Map.of(
            "default-src", "'none'",
            "script-src", "'self'",
            "style-src", "'self'",
            "img-src", "'self' data:",
            "connect-src", "'self'",
            "base-uri", "'none'",
            "form-action", "'none'",
            "frame-ancestors", "'none'");

    String contentSecurityPolicy() {
        Map<String, String> directives = new TreeMap<>(STRICT_POLICY);
        directives.putAll(policy);
        return directives.entrySet().stream()
                .map(directive -> directive.getKey() + " " + directive.getValue())
                .collect(joining("; "));
    }
}
