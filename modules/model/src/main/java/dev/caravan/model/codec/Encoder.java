package dev.caravan.model.codec;

import dev.caravan.model.Bytes;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.codec.ValueType.Kind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Writes values to a stream of tokens. The subclasses hold what differs between JSON and Smile. */
abstract sealed class Encoder permits JsonEncoder, BinaryEncoder {
    static final ValueType TREE = ValueType.of(Object.class);

    final JsonGenerator out;

    Encoder(JsonGenerator out) {
        this.out = out;
    }

    abstract void writeRecord(RecordShape shape, Object record);

    abstract void writeId(Id id);

    abstract void writeInstant(Instant instant);

    abstract void writeBytes(Bytes bytes);

    abstract void writeDouble(double value);

    final void write(ValueType type, @Nullable Object value) {
        if (value == null) {
            out.writeNull();
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case BYTE, SHORT, INT, LONG -> out.writeNumber(((Number) value).longValue());
            case FLOAT, DOUBLE -> writeDouble(((Number) value).doubleValue());
            case STRING -> out.writeString((String) value);
            case ENUM -> out.writeString(WireNames.of((Enum<?>) value));
            case DURATION -> out.writeNumber(TimeUnit.NANOSECONDS.convert((Duration) value));
            case INSTANT -> writeInstant((Instant) value);
            case BYTES -> writeBytes((Bytes) value);
            case ID -> writeId((Id) value);
            case LIST -> writeArray(type.element(), ((Iterable<?>) value).iterator());
            case SET -> writeArray(type.element(), inFixedOrder((Set<?>) value));
            case MAP -> writeMap(type, (Map<?, ?>) value);
            case RECORD -> writeRecord(RecordShape.of(value.getClass()), value);
            case SEALED -> writeTagged(type, value);
            case TREE -> writeUndeclared(value);
        }
    }

    private void writeUndeclared(Object value) {
        if (value instanceof Map<?, ?> map) {
            writeObject(TREE, map);
        } else if (value instanceof Set<?> set) {
            writeArray(TREE, inFixedOrder(set));
        } else if (value instanceof Iterable<?> elements) {
            writeArray(TREE, elements.iterator());
        } else if (value instanceof Iterator<?> elements) {
            writeArray(TREE, elements);
        } else if (value instanceof BaseStream<?, ?> elements) {
            writeArray(TREE, elements.iterator());
        } else if (value instanceof Enum<?> constant) {
            out.writeString(WireNames.of(constant));
        } else if (value instanceof BigDecimal number) {
            out.writeNumber(number);
        } else if (value.getClass() == Object.class) {
            throw new IllegalArgumentException("cannot encode a bare Object");
        } else {
            write(ValueType.of(value.getClass()), value);
        }
    }

    private void writeTagged(ValueType type, Object record) {
        out.writeStartObject();
        out.writeName(WireNames.vocabulary(type.javaType()).nameOf(record.getClass()));
        writeRecord(RecordShape.of(record.getClass()), record);
        out.writeEndObject();
    }

    private void writeArray(ValueType element, Iterator<?> elements) {
        out.writeStartArray();
        while (elements.hasNext()) {
            write(element, elements.next());
        }
        out.writeEndArray();
    }

    private static Iterator<?> inFixedOrder(Set<?> set) {
        boolean sortable = set.size() > 1 && set.iterator().next() instanceof Comparable;
        return (sortable ? new TreeSet<Object>(set) : set).iterator();
    }

    void writeMap(ValueType type, Map<?, ?> map) {
        writeObject(type.element(), map);
    }

    static Map<?, ?> inFixedOrder(Map<?, ?> map) {
        boolean sorted = map.size() < 2 || map instanceof FrozenMap || map instanceof SortedMap;
        return sorted ? map : new TreeMap<Object, @Nullable Object>(map);
    }

    private void writeObject(ValueType element, Map<?, ?> map) {
        out.writeStartObject();
        for (Map.Entry<?, ?> entry : inFixedOrder(map).entrySet()) {
            Object key = entry.getKey();
            out.writeName(key instanceof Enum<?> constant ? WireNames.of(constant) : String.valueOf(key));
            write(element, entry.getValue());
        }
        out.writeEndObject();
    }

    /** Whether decoding gives this value back when the field is left out. */
    static boolean isAbsent(ValueType type, @Nullable Object value) {
        if (value == null || type.absent() == null) {
            return value == null;
        } else if (type.kind() == Kind.MAP) {
            return ((Map<?, ?>) value).isEmpty();
        }
        return value instanceof Collection<?> elements ? elements.isEmpty() : value.equals(type.absent());
    }

    /** Nanoseconds since 1970, which stop at the years 1677 and 2262. */
    static long unixNanos(Instant instant) {
        return TimeUnit.NANOSECONDS.convert(Duration.ofSeconds(instant.getEpochSecond(), instant.getNano()));
    }
}
