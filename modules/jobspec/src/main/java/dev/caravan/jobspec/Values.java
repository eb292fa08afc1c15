package dev.caravan.jobspec;

import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.model.Durations;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.codec.ValueType;
import dev.caravan.model.codec.WireNames;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts HCL's values to the model's. Each method throws {@link ValueException} for a value that does not suit. */
final class Values {
    private Values() {}

    static Object convert(ValueType type, Value value) {
        return switch (type.kind()) {
            case BOOLEAN -> value.asBool();
            case INT -> value.asInt();
            case LONG -> value.asLong();
            case DOUBLE -> value.asNumber().doubleValue();
            case STRING -> value.asString();
            case DURATION -> duration(value);
            case ENUM -> constant(type.javaType(), value.asString());
            case LIST ->
                value.asList().stream()
                        .map(element -> convert(type.element(), element))
                        .toList();
            case MAP ->
                entries(
                        value,
                        held -> type.element().kind() == ValueType.Kind.TREE
                                ? tree(held)
                                : convert(type.element(), held));
            default -> throw new ValueException("this field cannot be set in HCL");
        };
    }

    /** A bare number counts nanoseconds, as in JSON. */
    private static Duration duration(Value value) {
        try {
            return value instanceof Value.Num ? Duration.ofNanos(value.asLong()) : Durations.parse(value.asString());
        } catch (IllegalArgumentException e) {
            throw new ValueException(String.valueOf(e.getMessage()));
        }
    }

    private static Object constant(Class<?> type, String name) {
        return WireNames.parse(type, name)
                .orElseThrow(() -> new ValueException("\"" + name + "\" is not one of " + WireNames.all(type)));
    }

    /** The same tree that the value's JSON would decode to. */
    static @Nullable Object tree(Value value) {
        return switch (value) {
            case Value.Null _ -> null;
            case Value.Bool(boolean truth) -> truth;
            case Value.Str(String text) -> text;
            case Value.Num number -> number(number);
            case Mapping _ -> entries(value, Values::tree);
            case Sequence sequence -> {
                List<@Nullable Object> elements = new ArrayList<>();
                sequence.elements().forEach(element -> elements.add(tree(element)));
                yield Collections.unmodifiableList(elements);
            }
        };
    }

    private static Object number(Value.Num number) {
        double approximate = number.value().doubleValue();
        if (Double.isInfinite(approximate)) {
            throw new ValueException("the number is too large");
        } else if (Math.abs(approximate) < 0x1p63 && approximate == Math.rint(approximate)) {
            return number.value().setScale(0, RoundingMode.HALF_EVEN).longValue();
        }
        return approximate;
    }

    private static Map<String, @Nullable Object> entries(Value value, Function<Value, @Nullable Object> conversion) {
        Map<String, @Nullable Object> entries = new HashMap<>();
        value.asMap().forEach((key, held) -> entries.put(key, conversion.apply(held)));
        return FrozenMap.copyOf(entries);
    }
}
