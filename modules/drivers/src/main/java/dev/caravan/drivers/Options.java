package dev.caravan.drivers;

import dev.caravan.model.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a driver's {@code config} block by name and type, converting as HCL does. It gathers mistakes until
 * {@link #finish}, which also names the options that nobody asked for.
 */
public final class Options {
    private static final int MAX_LISTED = 12;

    private final Map<String, Object> values;
    private final String prefix;
    private final Set<String> known = new TreeSet<>();
    private final Set<String> mistakes;
    private final List<Options> nested = new ArrayList<>();

    public Options(Map<String, Object> values) {
        this(values, "", new LinkedHashSet<>());
    }

    private Options(Map<String, Object> values, String prefix, Set<String> mistakes) {
        this.values = values;
        this.prefix = prefix;
        this.mistakes = mistakes;
    }

    public boolean has(String name) {
        known.add(name);
        return values.get(name) != null;
    }

    public String requiredText(String name) {
        if (values.get(name) == null || "".equals(values.get(name))) reject(name, "is required");
        return text(name);
    }

    /** Empty if left out. */
    public String text(String name) {
        return read(name, "a string", Options::asText).orElse("");
    }

    /** {@code fallback} if left out or empty. */
    public String text(String name, String fallback) {
        String text = text(name);
        return text.isEmpty() ? fallback : text;
    }

    /** A span such as "1m30s". */
    public Duration duration(String name, Duration fallback) {
        if ("".equals(values.get(name)) && has(name)) return fallback;
        return read(name, "a duration such as \"30s\"", value -> asText(value).flatMap(Options::asDuration))
                .orElse(fallback);
    }

    /** A count that may be large; 0 if left out. */
    public long size(String name) {
        return read(name, "a whole number", value -> asText(value).filter(text -> text.matches("-?[0-9]{1,18}")))
                .map(Long::parseLong)
                .orElse(0L);
    }

    public boolean flag(String name, boolean fallback) {
        return read(name, "true or false", value -> asText(value).flatMap(Options::asFlag))
                .orElse(fallback);
    }

    public int number(String name, int fallback) {
        return read(name, "a whole number", value -> asText(value).flatMap(Options::asNumber))
                .orElse(fallback);
    }

    public List<String> texts(String name) {
        return read(name, "a list of strings", Options::asTexts).orElse(List.of());
    }

    /** A map of strings, written as an attribute or as one or more blocks. */
    public Map<String, String> textMap(String name) {
        return read(name, "a map of strings", Options::asTextMap).orElse(Map.of());
    }

    /** Each block of this name, written as blocks or as a list of objects. Ask for a name only once. */
    public List<Options> blocks(String name) {
        return read(name, "a block", Options::asBlocks).orElse(List.of()).stream()
                .map(block -> nest(name, block))
                .toList();
    }

    /** All the blocks of this name as one, which is empty if there are none. Ask for a name only once. */
    public Options block(String name) {
        var merged = new TreeMap<String, Object>();
        read(name, "a block", Options::asBlocks).orElse(List.of()).forEach(merged::putAll);
        return nest(name, merged);
    }

    /** Notes a mistake that the caller found in an option's value. */
    public void reject(String name, String complaint) {
        mistakes.add("\"" + prefix + name + "\" " + complaint);
    }

    /** Fails if anything was wrong with the block, which {@code subject} names. */
    public void finish(String subject) throws DriverException {
        rejectUnknown();
        if (!mistakes.isEmpty()) throw DriverException.permanent(subject + ": " + String.join("; ", mistakes));
    }

    private void rejectUnknown() {
        String advice = known.size() > MAX_LISTED ? "" : " (there are " + String.join(", ", known) + ")";
        for (String name : new TreeSet<>(values.keySet())) {
            if (!known.contains(name)) reject(name, "is not an option" + advice);
        }
        nested.forEach(Options::rejectUnknown);
    }

    private Options nest(String name, Map<String, Object> block) {
        var inner = new Options(block, prefix + name + ".", mistakes);
        nested.add(inner);
        return inner;
    }

    private <T> Optional<T> read(String name, String expected, Function<Object, Optional<T>> convert) {
        known.add(name);
        Object value = values.get(name);
        if (value == null) return Optional.empty();
        Optional<T> converted = convert.apply(value);
        if (converted.isEmpty()) reject(name, "must be " + expected);
        return converted;
    }

    private static Optional<String> asText(@Nullable Object value) {
        return switch (value) {
            case String text -> Optional.of(text);
            case Boolean flag -> Optional.of(flag.toString());
            case Number number ->
                Optional.of(
                        new BigDecimal(number.toString()).stripTrailingZeros().toPlainString());
            case null, default -> Optional.empty();
        };
    }

    private static Optional<Boolean> asFlag(String text) {
        return switch (text) {
            case "true", "1" -> Optional.of(true);
            case "false", "0" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    private static Optional<Integer> asNumber(String text) {
        return text.matches("-?[0-9]{1,9}") ? Optional.of(Integer.valueOf(text)) : Optional.empty();
    }

    private static Optional<Duration> asDuration(String text) {
        try {
            return Optional.of(Durations.parse(text)).filter(span -> !span.isNegative());
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static Optional<List<Map<String, Object>>> asBlocks(Object value) {
        var blocks = new ArrayList<Map<String, Object>>();
        for (Object item : value instanceof List<?> items ? items : List.of(value)) {
            if (!(item instanceof Map<?, ?> map)) return Optional.empty();
            var block = new TreeMap<String, Object>();
            map.forEach((key, member) -> {
                if (member != null) block.put(String.valueOf(key), member);
            });
            blocks.add(block);
        }
        return Optional.of(blocks);
    }

    private static Optional<List<String>> asTexts(Object value) {
        if (!(value instanceof List<?> items)) return Optional.empty();
        List<String> texts =
                items.stream().flatMap(item -> asText(item).stream()).toList();
        return texts.size() == items.size() ? Optional.of(texts) : Optional.empty();
    }

    private static Optional<Map<String, String>> asTextMap(Object value) {
        var merged = new TreeMap<String, String>();
        for (Object block : value instanceof List<?> blocks ? blocks : List.of(value)) {
            if (!(block instanceof Map<?, ?> map)) return Optional.empty();
            for (Map.Entry<?, ?> pair : map.entrySet()) {
                Optional<String> text = asText(pair.getValue());
                if (text.isEmpty()) return Optional.empty();
                merged.put(String.valueOf(pair.getKey()), text.get());
            }
        }
        return Optional.of(merged);
    }
}
