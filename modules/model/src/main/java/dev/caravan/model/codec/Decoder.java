package dev.caravan.model.codec;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.caravan.model.Bytes;
import dev.caravan.model.Durations;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.codec.ValueType.Kind;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;

/** Reads immutable values from a stream of tokens. The subclasses hold what differs between JSON and Smile. */
abstract sealed class Decoder permits JsonDecoder, BinaryDecoder {
    private static final double LARGEST_EXACT_DOUBLE = 0x1p53;

    final JsonParser in;

    Decoder(JsonParser in) {
        this.in = in;
    }

    abstract Object readRecord(RecordShape shape);

    abstract @Nullable Id readId();

    abstract @Nullable Instant readInstant();

    abstract Bytes readBytes();

    /** Text from the input, made fit to be stored. */
    abstract String clean(String text);

    /** Reads a document that holds one value. */
    final Object readOnly(ValueType type) {
        Object value = readNext(type);
        if (advance()) {
            throw refuse("unexpected data after the value");
        }
        return value;
    }

    final Object readNext(ValueType type) {
        if (!advance()) {
            throw refuse("unexpected end of input");
        }
        return readCurrent(type);
    }

    final boolean advance() {
        try {
            return in.nextToken() != null;
        } catch (JacksonException e) {
            throw translate(e);
        }
    }

    final Object readCurrent(ValueType type) {
        try {
            Object value = read(type);
            if (value == null) {
                throw refuse("expected a value, but found null");
            }
            return value;
        } catch (JacksonException e) {
            throw translate(e);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new CodecException(in, String.valueOf(e.getMessage()), e);
        }
    }

    private RuntimeException translate(JacksonException e) {
        return e instanceof JacksonIOException failure
                ? new UncheckedIOException(failure.getCause())
                : new CodecException(in, e.getOriginalMessage(), e);
    }

    /** Reads the value that begins at the current token. */
    final @Nullable Object read(ValueType type) {
        if (in.currentToken() == JsonToken.VALUE_NULL) {
            return type.absent();
        }
        return switch (type.kind()) {
            case BOOLEAN -> readBoolean();
            case BYTE -> (byte) readWhole(Byte.MIN_VALUE, Byte.MAX_VALUE);
            case SHORT -> (short) readWhole(Short.MIN_VALUE, Short.MAX_VALUE);
            case INT -> (int) readWhole(Integer.MIN_VALUE, Integer.MAX_VALUE);
            case LONG -> readLong();
            case FLOAT -> (float) readDouble();
            case DOUBLE -> readDouble();
            case STRING -> readString();
            case ENUM -> constant(type, readString());
            case DURATION -> isString() ? duration(readString()) : Duration.ofNanos(readLong());
            case INSTANT -> readInstant();
            case BYTES -> readBytes();
            case ID -> readId();
            case LIST -> readList(type.element());
            case SET -> toSet(readList(type.element()));
            case MAP -> readMap(type);
            case RECORD -> readRecord(RecordShape.of(type.javaType()));
            case SEALED -> readTagged(type);
            case TREE -> readTree();
        };
    }

    final boolean isString() {
        return in.currentToken() == JsonToken.VALUE_STRING;
    }

    final String readString() {
        expect(isString(), "a string");
        return clean(in.getString());
    }

    private boolean readBoolean() {
        expect(in.currentToken().isBoolean(), "true or false");
        return in.getBooleanValue();
    }

    final long readLong() {
        expect(in.currentToken() == JsonToken.VALUE_NUMBER_INT || isWhole(readDouble()), "a whole number");
        return in.getLongValue();
    }

    private long readWhole(long min, long max) {
        long value = readLong();
        if (value < min || value > max) {
            throw refuse(value + " is not between " + min + " and " + max);
        }
        return value;
    }

    private double readDouble() {
        expect(in.currentToken().isNumeric(), "a number");
        return in.getDoubleValue();
    }

    static boolean isWhole(double value) {
        return value == Math.rint(value) && Math.abs(value) <= LARGEST_EXACT_DOUBLE;
    }

    private @Nullable Object constant(ValueType type, String name) {
        Vocabulary vocabulary = WireNames.vocabulary(type.javaType());
        Object constant = vocabulary.find(name);
        if (constant == null && !name.isEmpty()) {
            throw refuse("\"" + name + "\" is not one of: " + String.join(", ", vocabulary.names()));
        }
        return constant;
    }

    private List<?> readList(ValueType element) {
        expect(in.currentToken() == JsonToken.START_ARRAY, "an array");
        List<@Nullable Object> elements = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            expect(in.currentToken() != null, "the rest of an array");
            Object value = read(element);
            expect(value != null || allowsNull(element), "a value");
            elements.add(value);
        }
        return elements.contains(null) ? Collections.unmodifiableList(elements) : List.copyOf(elements);
    }

    private static boolean allowsNull(ValueType type) {
        return type.nullable() || type.kind() == Kind.TREE;
    }

    private static Set<?> toSet(List<?> elements) {
        return elements.size() < 2 ? Set.copyOf(elements) : Collections.unmodifiableSet(new LinkedHashSet<>(elements));
    }

    @SuppressWarnings("unchecked") // Strings, IDs and enums all compare with their own kind.
    Map<?, ?> readMap(ValueType type) {
        expectObject();
        Map<Comparable<Object>, @Nullable Object> entries = new TreeMap<>();
        for (String name = nextField(); name != null; name = nextField()) {
            Object key = key(type.key(), name);
            Object value = read(type.element());
            if (key != null && (value != null || allowsNull(type.element()))) {
                entries.put((Comparable<Object>) key, value);
            }
        }
        return FrozenMap.<Comparable<Object>, @Nullable Object>copyOf(entries);
    }

    private @Nullable Object key(ValueType type, String name) {
        return switch (type.kind()) {
            case ID -> Id.parse(name);
            case ENUM -> constant(type, name);
            case INT -> Integer.valueOf(name);
            case LONG -> Long.valueOf(name);
            default -> clean(name);
        };
    }

    /** Moves to the value of the object's next field and gives its name, or null at the object's end. */
    final @Nullable String nextField() {
        String name = in.nextName();
        expect(name == null ? in.currentToken() == JsonToken.END_OBJECT : in.nextToken() != null, "more of an object");
        return name;
    }

    final void expectObject() {
        expect(in.currentToken() == JsonToken.START_OBJECT, "an object");
    }

    private Object readTagged(ValueType type) {
        expectObject();
        String tag = requireNonNullElse(nextField(), "");
        if (!(WireNames.vocabulary(type.javaType()).find(tag) instanceof Class<?> member)) {
            throw refuse(
                    "\"" + tag + "\" is no known kind of " + type.javaType().getSimpleName());
        }
        Object record = readRecord(RecordShape.of(member));
        expect(nextField() == null, "the end of the object");
        return record;
    }

    private Object readTree() {
        return switch (in.currentToken()) {
            case START_OBJECT -> readMap(ValueType.of(Map.class));
            case START_ARRAY -> readList(ValueType.of(Object.class));
            case VALUE_TRUE, VALUE_FALSE -> readBoolean();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> readTreeNumber();
            default -> readString();
        };
    }

    /** A whole number is always a long, so that 1 and 1.0 make equal trees. */
    private Object readTreeNumber() {
        boolean fitsLong = in.currentToken() == JsonToken.VALUE_NUMBER_INT
                ? in.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                : isWhole(in.getDoubleValue());
        if (fitsLong) {
            return in.getLongValue();
        }
        return in.getDoubleValue();
    }

    final void expect(boolean found, String wanted) {
        if (!found) {
            throw refuse("expected " + wanted + ", but found " + describe(in.currentToken()));
        }
    }

    private String describe(@Nullable JsonToken token) {
        if (token == null) {
            return "the end of the input";
        }
        return switch (token) {
            case START_OBJECT -> "an object";
            case START_ARRAY -> "an array";
            case VALUE_STRING -> "a string";
            case VALUE_EMBEDDED_OBJECT -> "binary data";
            default -> in.getString();
        };
    }

    private CodecException refuse(String problem) {
        return new CodecException(in, problem, null);
    }

    /** Nomad's CLI sends an empty string for a duration that is not set. */
    private static Duration duration(String text) {
        return text.isEmpty() ? Duration.ZERO : Durations.parse(text);
    }
}
