package dev.caravan.model.codec;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.Map;
import tools.jackson.core.JsonGenerator;

/** Writes only the fields that hold something, and keeps inline records nested so that none hides another. */
final class BinaryEncoder extends Encoder {
    private final ByteBuffer idBytes = ByteBuffer.allocate(2 * Long.BYTES);

    private final IdentityHashMap<Object, Integer> shared = new IdentityHashMap<>();

    private final boolean usesParcels;

    BinaryEncoder(JsonGenerator out, boolean usesParcels) {
        super(out);
        this.usesParcels = usesParcels;
    }

    /** A shared record is {@code [number, {fields}]} or {@code [number, parcel]} at first, and then its number alone. */
    @Override
    void writeRecord(RecordShape shape, Object record) {
        if (!shape.isShared()) {
            writeFields(shape, record);
            return;
        }
        int next = shared.size();
        Integer earlier = shared.putIfAbsent(record, next);
        if (earlier != null) {
            out.writeNumber(earlier);
            return;
        }
        out.writeStartArray();
        out.writeNumber(next);
        if (usesParcels && shape.isWidelyShared()) {
            out.writeBinary(Parcels.wrap(record));
        } else {
            writeFields(shape, record);
        }
        out.writeEndArray();
    }

    private void writeFields(RecordShape shape, Object record) {
        out.writeStartObject();
        for (Component component : shape.components()) {
            Object value = component.get(record);
            if (!isAbsent(component.type(), value)) {
                out.writeName(component.wireName);
                write(component.type(), value);
            }
        }
        out.writeEndObject();
    }

    /** Keys that are IDs go in an array, each before its value, since a parser keeps a table of every name that it meets. */
    @Override
    void writeMap(ValueType type, Map<?, ?> map) {
        if (type.key().kind() != ValueType.Kind.ID) {
            super.writeMap(type, map);
            return;
        }
        out.writeStartArray();
        for (Map.Entry<?, ?> entry : inFixedOrder(map).entrySet()) {
            writeId((Id) entry.getKey());
            write(type.element(), entry.getValue());
        }
        out.writeEndArray();
    }

    @Override
    void writeId(Id id) {
        out.writeBinary(
                idBytes.putLong(0, id.high()).putLong(Long.BYTES, id.low()).array());
    }

    @Override
    void writeInstant(Instant instant) {
        long nanos = unixNanos(instant);
        if (nanos == Long.MIN_VALUE || nanos == Long.MAX_VALUE) {
            out.writeString(instant.toString());
        } else {
            out.writeNumber(nanos);
        }
    }

    @Override
    void writeBytes(Bytes bytes) {
        out.writeBinary(bytes.toArray());
    }

    @Override
    void writeDouble(double value) {
        out.writeNumber(value);
    }
}
