package dev.caravan.drivers;

import java.util.Map;

/**
 * Whether a driver can work here.
 *
 * @param description why not, if it cannot
 * @param attributes node attributes, named {@code driver.NAME.*}
 */
public record Fingerprint(boolean detected, boolean healthy, String description, Map<String, String> attributes) {
    public static Fingerprint healthy(Map<String, String> attributes) {
        return new Fingerprint(true, true, "Healthy", attributes);
    }

    public static Fingerprint undetected(String reason) {
        return new Fingerprint(false, false, reason, Map.of());
    }
}
