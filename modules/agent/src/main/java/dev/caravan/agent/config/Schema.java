package dev.caravan.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of one block, from a file such as keys.txt. */
final class Schema {
    static final String LABEL = "*";

    private final Map<String, ValueKind> keys = new TreeMap<>();
    private final Map<String, Schema> blocks = new TreeMap<>();

    private Schema() {}

    static Schema load() {
        return load("keys.txt");
    }

    static Schema load(String resource) {
        var root = new Schema();
        Schema block = root;
        try (InputStream in = requireNonNull(Schema.class.getResourceAsStream(resource))) {
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                if (line.startsWith("[")) block = root.open(line.substring(1, line.length() - 1));
                else if (!line.isBlank() && !line.startsWith("#")) block.declare(List.of(line.split(" ", -1)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return root;
    }

    @Nullable
    ValueKind key(String name) {
        return keys.get(name);
    }

    @Nullable
    Schema block(String name) {
        return blocks.getOrDefault(name, blocks.get(LABEL));
    }

    List<String> names() {
        return Stream.concat(keys.keySet().stream(), blocks.keySet().stream()).toList();
    }

    /** The type of a key that is known to exist, such as {@code server.enabled}. */
    ValueKind kindOf(List<String> path) {
        if (path.size() == 1) return requireNonNull(key(path.getFirst()));
        return requireNonNull(block(path.getFirst())).kindOf(path.subList(1, path.size()));
    }

    private Schema open(String path) {
        Schema block = this;
        for (String name : path.split("\\.", -1)) {
            if (!name.isEmpty()) block = block.blocks.computeIfAbsent(name, _ -> new Schema());
        }
        return block;
    }

    private void declare(List<String> words) {
        ValueKind kind = ValueKind.valueOf(words.getFirst().toUpperCase(Locale.ROOT));
        words.stream().skip(1).forEach(name -> keys.put(name, kind));
    }
}
