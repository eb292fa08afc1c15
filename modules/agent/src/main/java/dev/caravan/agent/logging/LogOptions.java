package dev.caravan.agent.logging;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where and how the agent logs. It always logs to its standard output too.
 *
 * @param rotateBytes 0 for no limit
 * @param keptFiles how many rotated files stay; 0 for all
 */
public record LogOptions(
        LogLevel level,
        boolean json,
        boolean withLocation,
        @Nullable Path file,
        long rotateBytes,
        Duration rotateAfter,
        int keptFiles,
        @Nullable Integer syslogFacility) {}
