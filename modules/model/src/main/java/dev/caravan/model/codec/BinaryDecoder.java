package dev.caravan.model.codec;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Bytes;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads what {@link BinaryEncoder} wrote, skipping the fields that a newer version added. */
final class BinaryDecoder extends Decoder {
    private final Map<Long, Object> shared = new HashMap<>();

    private final boolean takesParcels;
    boolean refusesGaps;

    BinaryDecoder(JsonParser in, boolean takesParcels) {
        super(in);
        this.takesParcels = takesParcels;
    }

    @Override
    Object readRecord(RecordShape shape) {
        if (in.currentToken() == JsonToken.VALUE_NUMBER_INT) {
            Object earlier = shared.get(readLong());
            expect(shape.type().isInstance(earlier), "the number of an earlier record of its kind");
            return requireNonNull(earlier);
        }
        return in.currentToken() == JsonToken.START_ARRAY ? readNumbered(shape) : readFields(shape);
    }

    private Object readNumbered(RecordShape shape) {
        expect(in.nextToken() == JsonToken.VALUE_NUMBER_INT, "a record's number");
        long number = readLong();
        boolean isParcel = in.nextToken() == JsonToken.VALUE_EMBEDDED_OBJECT && takesParcels && shape.isWidelyShared();
        Object record = isParcel ? Parcels.unwrap(shape.type(), readBytes()) : readFields(shape);
        expect(in.nextToken() == JsonToken.END_ARRAY, "the end of a numbered record");
        shared.put(number, record);
        return record;
    }

    private Object readFields(RecordShape shape) {
        expectObject();
        @Nullable Object[] values = new @Nullable Object[shape.components().size()];
        for (String name = nextField(); name != null; name = nextField()) {
            Component component = shape.component(name);
            if (component == null) {
                in.skipChildren();
            } else {
                values[component.index()] = read(component.type());
            }
        }
        if (refusesGaps) refuseGaps(shape, values);
        return shape.create(values);
    }

    private void refuseGaps(RecordShape shape, @Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null && shape.components().get(i).indispensable)
                throw new CodecException(in, shape.components().get(i) + " is missing", null);
        }
    }

    @Override
    Map<?, ?> readMap(ValueType type) {
        if (type.key().kind() != ValueType.Kind.ID || in.currentToken() != JsonToken.START_ARRAY)
            return super.readMap(type);
        Map<Id, Object> entries = new TreeMap<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            expect(in.currentToken() == JsonToken.VALUE_EMBEDDED_OBJECT, "an ID");
            entries.put(readId(), readNext(type.element()));
        }
        return FrozenMap.copyOf(entries);
    }

    @Override
    Id readId() {
        ByteBuffer bytes = ByteBuffer.wrap(in.getBinaryValue());
        expect(bytes.remaining() == 2 * Long.BYTES, "an ID");
        return new Id(bytes.getLong(), bytes.getLong());
    }

    @Override
    Instant readInstant() {
        return isString() ? Instant.parse(readString()) : Instant.EPOCH.plusNanos(readLong());
    }

    @Override
    Bytes readBytes() {
        return Bytes.copyOf(in.getBinaryValue());
    }

    @Override
    String clean(String text) {
        return text;
    }
}
