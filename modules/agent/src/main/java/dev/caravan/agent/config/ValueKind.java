package dev.caravan.agent.config;

import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.model.Durations;
import java.util.TreeMap;

/** The types that a setting can have. */
enum ValueKind {
    TEXT,
    FLAG,
    NUMBER,
    DECIMAL,
    DURATION,
    LIST,
    /** A block of strings, which merges key by key. */
    MAP,
    /** A block that somebody else checks, or nobody. */
    ANY;

    /** @throws ValueException or {@link IllegalArgumentException} if the value has another type */
    Object convert(Value value) {
        return switch (this) {
            case TEXT -> value.asString();
            case FLAG -> value.asBool();
            case NUMBER -> value.asLong();
            case DECIMAL -> value.asNumber().doubleValue();
            case DURATION -> Durations.parse(value.asString());
            case LIST -> value.asList().stream().map(Value::asString).toList();
            case MAP, ANY -> plain(value);
        };
    }

    private static Object plain(Value value) {
        return switch (value) {
            case Value.Bool(boolean truth) -> truth;
            case Value.Num(var number) -> number;
            case Sequence _ -> value.asList().stream().map(ValueKind::plain).toList();
            case Mapping _ -> {
                var map = new TreeMap<String, Object>();
                value.asMap().forEach((key, item) -> map.put(key, plain(item)));
                yield map;
            }
            default -> value.asString();
        };
    }
}
