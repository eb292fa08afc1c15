package dev.caravan.hcl.value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Converts values to types. */
final class Conversion {
    private Conversion() {}

    static Value convert(Value value, Type type) {
        if (value.isNull()) return value;
        return switch (type) {
            case Type.Simple.ANY -> value;
            case Type.Simple.STRING -> value instanceof Value.Str ? value : Value.of(value.asString());
            case Type.Simple.NUMBER -> Value.of(value.asNumber());
            case Type.Simple.BOOL -> Value.of(value.asBool());
            case Type.ListOf(Type element) -> Sequence.list(alike(elements(value, _ -> element), element));
            case Type.SetOf(Type element) -> Sequence.set(alike(elements(value, _ -> element), element));
            case Type.MapOf(Type element) -> map(value.asMap(), element);
            case Type.TupleOf(List<Type> types) -> tuple(value, types);
            case Type.ObjectOf object -> object(value.asMap(), object);
        };
    }

    private static List<Value> elements(Value sequence, IntFunction<Type> typeAt) {
        List<Value> converted = new ArrayList<>();
        for (Value element : sequence.asList()) {
            converted.add(within("element " + converted.size(), element, typeAt.apply(converted.size())));
        }
        return converted;
    }

    /** Where the element type leaves something open, the elements settle it between them. */
    private static List<Value> alike(List<Value> values, Type element) {
        return element instanceof Type.Simple && element != Type.Simple.ANY ? values : Unification.unify(values);
    }

    private static Value tuple(Value value, List<Type> types) {
        if (value.asList().size() != types.size()) {
            throw new ValueException(types.size() + " elements are required, not "
                    + value.asList().size());
        }
        return Sequence.tuple(elements(value, types::get));
    }

    private static Value map(Map<String, Value> entries, Type element) {
        List<Value> values = new ArrayList<>();
        entries.forEach((key, value) -> values.add(within("element \"" + key + "\"", value, element)));
        Iterator<Value> unified = alike(values, element).iterator();
        Map<String, Value> converted = new HashMap<>();
        entries.keySet().forEach(key -> converted.put(key, unified.next()));
        return Mapping.map(converted);
    }

    private static Value object(Map<String, Value> given, Type.ObjectOf type) {
        Map<String, Value> converted = new HashMap<>();
        type.attributes().forEach((name, attributeType) -> {
            Value value = given.get(name);
            if (value == null || value.isNull()) value = type.defaults().getOrDefault(name, value);
            if (value == null) throw new ValueException("attribute \"" + name + "\" is required");
            converted.put(name, within("attribute \"" + name + "\"", value, attributeType));
        });
        return Mapping.object(converted);
    }

    private static Value within(String place, Value value, Type type) {
        try {
            return convert(value, type);
        } catch (LimitException e) {
            throw e;
        } catch (ValueException e) {
            throw new ValueException(place + ": " + e.reason());
        }
    }
}
