package dev.caravan.model.codec;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** Reads what {@link BinaryEncoder} wrote, skipping the fields that a newer version added. */
final class BinaryDecoder extends Decoder {
    BinaryDecoder(JsonParser in) {
        super(in);
    }

    @Override
    Object readFields(RecordShape shape) {
        @Nullable Object[] values = new @Nullable Object[shape.components().size()];
        for (String name = nextField(); name != null; name = nextField()) {
            Component component = shape.component(name);
            if (component == null) {
                in.skipChildren();
            } else {
                values[component.index()] = read(component.type());
            }
        }
        return shape.create(values);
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
