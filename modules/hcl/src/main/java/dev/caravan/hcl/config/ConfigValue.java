package dev.caravan.hcl.config;

import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A value in a configuration file. Blocks, labels, objects and JSON all come down to sections: {@code a "b" { c = 1 }},
 * {@code a = { b = { c = 1 } }} and <code>{"a": {"b": {"c": 1}}}</code> are the same tree.
 */
public sealed interface ConfigValue {
    Range range();

    /** A string, number or bool. <code>${...}</code> in a string is plain text. */
    record Scalar(Value value, Range range) implements ConfigValue {}

    record Items(List<ConfigValue> items, Range range) implements ConfigValue {}

    /** Entries in the order written. A key may repeat, and what that means is for the reader to decide. */
    record Section(List<Entry> entries, Range range) implements ConfigValue {
        public List<ConfigValue> all(String key) {
            return entries.stream()
                    .filter(entry -> entry.key().equals(key))
                    .map(Entry::value)
                    .toList();
        }
    }

    record Entry(String key, Range keyRange, ConfigValue value) {}

    /** This section, or those in this list, which is how JSON repeats a block. Anything else is an error. */
    default List<Section> sections() {
        return switch (this) {
            case Section section -> List.of(section);
            case Items list ->
                list.items().stream().flatMap(item -> item.sections().stream()).toList();
            case Scalar scalar ->
                throw new HclException(
                        range(), "A block is required, not " + scalar.value().describe() + ".");
        };
    }

    /** Converts, as with {@code Value::asInt}, and places any refusal. Of a repeated key, the last value counts. */
    default <T> T as(Function<Value, T> conversion) {
        try {
            return conversion.apply(toValue());
        } catch (ValueException e) {
            throw new HclException(range(), "Unsuitable value: " + e.reason() + ".");
        }
    }

    private Value toValue() {
        return switch (this) {
            case Scalar scalar -> scalar.value();
            case Items list ->
                Sequence.tuple(list.items().stream().map(item -> item.toValue()).toList());
            case Section section -> {
                Map<String, Value> attributes = new HashMap<>();
                section.entries()
                        .forEach(entry ->
                                attributes.put(entry.key(), entry.value().toValue()));
                yield Mapping.object(attributes);
            }
        };
    }
}
