package dev.caravan.ui;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One file of the bundled UI. */
public record Asset(String contentType, byte[] content) {
    private static final Pattern NAME = Pattern.compile("[\\w-]+\\.(html|js|css|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    /** Read from the jar each time, so that an agent whose UI nobody opens spends no memory on it. */
    public static Optional<Asset> named(String name) throws IOException {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) return Optional.empty();
        try (InputStream in = Asset.class.getResourceAsStream("assets/" + name)) {
            return in == null
                    ? Optional.empty()
                    : Optional.of(new Asset(requireNonNull(TYPES.get(parts.group(1))), in.readAllBytes()));
        }
    }
}
