package dev.caravan.model.node;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether a driver can run tasks on a node, and if not, why. */
public record DriverInfo(
        Map<String, String> attributes,
        boolean detected,
        boolean healthy,
        String healthDescription,
        @Nullable Instant updateTime) {}
