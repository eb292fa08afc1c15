package dev.caravan.hcl.value;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A type constraint. It prints as it is written in HCL. */
public sealed interface Type {
    enum Simple implements Type {
        ANY,
        STRING,
        NUMBER,
        BOOL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record ListOf(Type element) implements Type {
        @Override
        public String toString() {
            return "list(" + element + ")";
        }
    }

    record SetOf(Type element) implements Type {
        @Override
        public String toString() {
            return "set(" + element + ")";
        }
    }

    record MapOf(Type element) implements Type {
        @Override
        public String toString() {
            return "map(" + element + ")";
        }
    }

    record TupleOf(List<Type> elements) implements Type {
        @Override
        public String toString() {
            return "tuple(" + elements + ")";
        }
    }

    /** An object type. The attributes that have a default, which may be the null value, are optional. */
    record ObjectOf(SortedMap<String, Type> attributes, Map<String, Value> defaults) implements Type {
        @Override
        public String toString() {
            return "object(" + attributes + ")";
        }
    }

    /** The type of a value. Null, and the elements of an empty collection, could be of any. */
    static Type of(Value value) {
        return switch (value) {
            case Value.Null _ -> Simple.ANY;
            case Value.Bool _ -> Simple.BOOL;
            case Value.Num _ -> Simple.NUMBER;
            case Value.Str _ -> Simple.STRING;
            case Sequence sequence ->
                switch (sequence.kind()) {
                    case TUPLE ->
                        new TupleOf(sequence.elements().stream().map(Type::of).toList());
                    case LIST -> new ListOf(Unification.commonType(sequence.elements()));
                    case SET -> new SetOf(Unification.commonType(sequence.elements()));
                };
            case Mapping map
            when map.kind() == Mapping.Kind.MAP ->
                new MapOf(Unification.commonType(map.entries().values()));
            case Mapping object -> {
                SortedMap<String, Type> attributes = new TreeMap<>();
                object.entries().forEach((name, member) -> attributes.put(name, of(member)));
                yield new ObjectOf(attributes, Map.of());
            }
        };
    }

    /**
     * Converts a value to this type. Null suits every type.
     *
     * @throws ValueException naming the part of the value that does not fit
     */
    default Value convert(Value value) {
        return Conversion.convert(value, this);
    }
}
