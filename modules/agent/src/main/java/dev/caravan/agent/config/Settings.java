package dev.caravan.agent.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One block of the merged configuration, with values of the types that the schema gives. It notes which are read, so
 * that a setting which nothing acts on is known by that fact alone.
 */
final class Settings {
    private static final Set<String> APPENDING = Set.of("servers", "retry_join", "start_join");
    /** As in Nomad, no later file turns these off again. */
    private static final Set<String> LATCHING =
            Set.of("server.enabled", "client.enabled", "acl.enabled", "tls.http", "tls.rpc");

    /** {@code origin} is a place in a file, or a flag. */
    private record Setting(Object value, String origin) {}

    private final String prefix;
    private final List<String> mistakes;
    private final List<String> cautions = new ArrayList<>();
    private boolean given;
    private final Map<String, Setting> values = new LinkedHashMap<>();
    private final Map<String, Settings> blocks = new LinkedHashMap<>();
    private final Set<String> read = new HashSet<>();

    /** Mistakes in any block are added to the list. */
    Settings(List<String> mistakes) {
        this("", mistakes);
    }

    private Settings(String prefix, List<String> mistakes) {
        this.prefix = prefix;
        this.mistakes = mistakes;
    }

    /** The block of that name, which is empty if nothing set it. */
    Settings block(String name) {
        return blocks.computeIfAbsent(name, _ -> new Settings(prefix + name + ".", mistakes));
    }

    /** The blocks inside this one, by their labels. */
    Map<String, Settings> labelled() {
        return blocks;
    }

    String nameOf(String key) {
        return prefix + key;
    }

    void put(String key, Object value, String origin) {
        Setting earlier = values.get(key);
        if (earlier != null && (value.equals("") || (value.equals(false) && LATCHING.contains(nameOf(key))))) return;
        boolean append = earlier != null && APPENDING.contains(key);
        Object merged = earlier != null && append
                ? Stream.concat(((List<?>) earlier.value).stream(), ((List<?>) value).stream())
                        .distinct()
                        .toList()
                : value;
        values.put(key, new Setting(merged, origin));
    }

    /** Sets one entry of a map. */
    void putEntry(String key, String entry, String value, String origin) {
        block(key).values.put(entry, new Setting(value, origin));
    }

    boolean has(String key) {
        return values.containsKey(key);
    }

    String text(String key, String fallback) {
        return get(key, String.class).filter(text -> !text.isEmpty()).orElse(fallback);
    }

    boolean flag(String key, boolean fallback) {
        return get(key, Boolean.class).orElse(fallback);
    }

    int number(String key, int fallback) {
        return number(key, fallback, 0, Integer.MAX_VALUE);
    }

    int number(String key, int fallback, int least, int most) {
        long number = get(key, Long.class).orElse((long) fallback);
        if (number >= least && number <= most) return (int) number;
        reject(
                key,
                most == Integer.MAX_VALUE && number < least
                        ? "must be at least " + least
                        : "must be between " + least + " and " + most);
        return fallback;
    }

    double decimal(String key, double fallback) {
        return get(key, Double.class).orElse(fallback);
    }

    /** As in Nomad, zero asks for the default too. */
    Duration duration(String key, Duration fallback) {
        return duration(key).filter(Duration::isPositive).orElse(fallback);
    }

    Optional<Duration> duration(String key) {
        Optional<Duration> found = get(key, Duration.class);
        if (found.filter(Duration::isNegative).isPresent()) reject(key, "must not be negative");
        return found;
    }

    List<String> list(String key) {
        return get(key, Object.class).stream()
                .flatMap(list -> ((List<?>) list).stream())
                .map(String::valueOf)
                .toList();
    }

    Map<String, String> map(String key) {
        Settings block = block(key);
        var map = new TreeMap<String, String>();
        block.values.keySet().forEach(entry -> map.put(entry, block.text(entry, "")));
        return map;
    }

    Map<String, Object> any(String key) {
        var map = new TreeMap<String, Object>();
        // JSON may wrap a block in a list.
        get(key, Object.class).stream()
                .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value))
                .forEach(block -> ((Map<?, ?>) block).forEach((name, value) -> map.put(String.valueOf(name), value)));
        return map;
    }

    /** Reads a text that has a syntax. {@code parser} throws {@link IllegalArgumentException} to refuse it. */
    <T> T parsed(String key, Function<String, T> parser, T fallback) {
        String text = text(key, "");
        try {
            return text.isEmpty() ? fallback : parser.apply(text);
        } catch (IllegalArgumentException e) {
            reject(key, "is not valid: " + e.getMessage());
            return fallback;
        }
    }

    /** Null if it is not set. */
    @Nullable
    Path absolutePath(String key) {
        String text = text(key, "");
        if (text.isEmpty()) return null;
        if (text.startsWith("/") && text.indexOf(0) < 0) return Path.of(text).normalize();
        reject(key, "must be an absolute path, not \"" + text + "\"");
        return Path.of("/");
    }

    /** Marks settings that ask for nothing which Caravan does not do anyway. */
    void accept(String... keys) {
        read.addAll(List.of(keys));
    }

    /** Marks the block of a role that this agent does not have. */
    void acceptAll() {
        read.addAll(values.keySet());
        blocks.values().forEach(Settings::acceptAll);
    }

    void reject(String key, String complaint) {
        Setting setting = values.get(key);
        mistakes.add((setting == null ? "" : setting.origin + ": ") + nameOf(key) + " " + complaint);
    }

    /** For a value that Nomad takes, and that Caravan cannot honour. */
    void caution(String key, String complaint) {
        read.add(key);
        cautions.add(nameOf(key) + " " + complaint);
    }

    Stream<String> cautions() {
        return Stream.concat(cautions.stream(), blocks.values().stream().flatMap(Settings::cautions));
    }

    /** Notes that a file has this block, which may be empty. */
    Settings given() {
        given = true;
        return this;
    }

    boolean isGiven() {
        return given;
    }

    /** The names of the settings that were given and never read. A flag that is off asks for nothing. */
    Stream<String> unread() {
        Stream<String> own = values.entrySet().stream()
                .filter(entry -> !read.contains(entry.getKey())
                        && !entry.getValue().value.equals(false))
                .map(entry -> nameOf(entry.getKey()));
        return Stream.concat(own, blocks.values().stream().flatMap(Settings::unread));
    }

    private <T> Optional<T> get(String key, Class<T> type) {
        read.add(key);
        return Optional.ofNullable(values.get(key)).map(setting -> type.cast(setting.value));
    }
}
