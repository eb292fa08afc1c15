package dev.caravan.drivers.docker;

import dev.caravan.drivers.Options;
import java.util.Map;
import java.util.Optional;

/** How the engine keeps a container's output: a {@code logging} block. */
record LogDriver(String type, Map<String, String> config) {
    static final LogDriver USUAL = new LogDriver("json-file", Map.of("max-file", "2", "max-size", "2m"));

    /** Nothing if the block names no type. */
    static Optional<LogDriver> read(Options block) {
        String type = block.text("type", block.text("driver"));
        Map<String, String> config = block.textMap("config");
        if (type.isEmpty() && config.isEmpty()) return Optional.empty();
        return Optional.of(new LogDriver(type.isEmpty() ? USUAL.type : type, config));
    }
}
