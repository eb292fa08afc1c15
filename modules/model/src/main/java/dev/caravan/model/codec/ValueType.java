package dev.caravan.model.codec;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The type of a record component or of a collection's elements, reduced to what encoding it needs. */
public final class ValueType {
    /** The kinds of value that the model may hold. */
    public enum Kind {
        BOOLEAN,
        BYTE,
        SHORT,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        ENUM,
        DURATION,
        INSTANT,
        BYTES,
        ID,
        LIST,
        SET,
        MAP,
        RECORD,
        SEALED,
        /** Free-form: maps with string keys, lists, strings, longs, doubles, booleans and null. */
        TREE
    }

    private static final Map<Class<?>, Kind> KINDS = Map.ofEntries(
            Map.entry(boolean.class, Kind.BOOLEAN),
            Map.entry(Boolean.class, Kind.BOOLEAN),
            Map.entry(byte.class, Kind.BYTE),
            Map.entry(Byte.class, Kind.BYTE),
            Map.entry(short.class, Kind.SHORT),
            Map.entry(Short.class, Kind.SHORT),
            Map.entry(int.class, Kind.INT),
            Map.entry(Integer.class, Kind.INT),
            Map.entry(long.class, Kind.LONG),
            Map.entry(Long.class, Kind.LONG),
            Map.entry(float.class, Kind.FLOAT),
            Map.entry(Float.class, Kind.FLOAT),
            Map.entry(double.class, Kind.DOUBLE),
            Map.entry(Double.class, Kind.DOUBLE),
            Map.entry(String.class, Kind.STRING),
            Map.entry(Duration.class, Kind.DURATION),
            Map.entry(Instant.class, Kind.INSTANT),
            Map.entry(Bytes.class, Kind.BYTES),
            Map.entry(Id.class, Kind.ID),
            Map.entry(List.class, Kind.LIST),
            Map.entry(Collection.class, Kind.LIST),
            Map.entry(Iterable.class, Kind.LIST),
            Map.entry(Set.class, Kind.SET),
            Map.entry(Map.class, Kind.MAP),
            Map.entry(Object.class, Kind.TREE));

    private static final ClassValue<ValueType> PLAIN = new ClassValue<>() {
        @Override
        protected ValueType computeValue(Class<?> type) {
            return new ValueType(type, false, List.of());
        }
    };

    private final Class<?> javaType;
    private final Kind kind;
    private final boolean nullable;
    private final List<ValueType> arguments;
    private final @Nullable Object absent;

    private ValueType(Class<?> javaType, boolean nullable, List<ValueType> arguments) {
        this.javaType = javaType;
        this.kind = kindOf(javaType);
        this.nullable = nullable;
        this.arguments = arguments;
        this.absent = nullable ? null : emptyValue(kind, javaType.isPrimitive());
    }

    /** A raw {@code List} or {@code Map} holds free-form values. */
    public static ValueType of(Class<?> type) {
        return PLAIN.get(type);
    }

    public static ValueType listOf(Class<?> element) {
        return new ValueType(List.class, false, List.of(of(element)));
    }

    /** A map with string keys. */
    public static ValueType mapOf(Class<?> value) {
        return new ValueType(Map.class, false, List.of(of(String.class), of(value)));
    }

    static ValueType of(AnnotatedType type) {
        boolean nullable = type.isAnnotationPresent(Nullable.class);
        if (type instanceof AnnotatedParameterizedType generic) {
            List<ValueType> arguments = new ArrayList<>();
            for (AnnotatedType argument : generic.getAnnotatedActualTypeArguments()) {
                arguments.add(of(argument));
            }
            return new ValueType((Class<?>) ((ParameterizedType) type.getType()).getRawType(), nullable, arguments);
        }
        // Wildcards and type variables are written by what they hold.
        Class<?> plain = type.getType() instanceof Class<?> named ? named : Object.class;
        return nullable ? new ValueType(plain, true, List.of()) : of(plain);
    }

    private static Kind kindOf(Class<?> type) {
        Kind kind = KINDS.get(type);
        if (kind != null) {
            return kind;
        } else if (type.isEnum()) {
            return Kind.ENUM;
        } else if (type.isRecord()) {
            return Kind.RECORD;
        } else if (type.isSealed()) {
            return Kind.SEALED;
        }
        throw new IllegalArgumentException("cannot encode " + type);
    }

    private static @Nullable Object emptyValue(Kind kind, boolean primitive) {
        return switch (kind) {
            case BOOLEAN -> primitive ? false : null;
            case BYTE -> primitive ? Byte.valueOf((byte) 0) : null;
            case SHORT -> primitive ? Short.valueOf((short) 0) : null;
            case INT -> primitive ? 0 : null;
            case LONG -> primitive ? 0L : null;
            case FLOAT -> primitive ? 0f : null;
            case DOUBLE -> primitive ? 0d : null;
            case STRING -> "";
            case BYTES -> Bytes.EMPTY;
            case LIST -> List.of();
            case SET -> Set.of();
            case MAP -> Map.of();
            case ENUM, DURATION, INSTANT, ID, RECORD, SEALED, TREE -> null;
        };
    }

    public Kind kind() {
        return kind;
    }

    public Class<?> javaType() {
        return javaType;
    }

    /** Whether the type is declared {@code @Nullable}. */
    public boolean nullable() {
        return nullable;
    }

    public boolean isCollection() {
        return kind == Kind.LIST || kind == Kind.SET || kind == Kind.MAP;
    }

    /** The type of a list's or a set's elements, or of a map's values. */
    public ValueType element() {
        return arguments.isEmpty() ? of(Object.class) : arguments.getLast();
    }

    ValueType key() {
        return arguments.isEmpty() ? of(String.class) : arguments.getFirst();
    }

    /** What a field of this type holds when the input leaves it out. */
    public @Nullable Object absent() {
        return absent;
    }
}
