package dev.caravan.model.codec;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import java.time.Instant;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** Reads JSON as Go does: names in any case, unknown keys skipped, and zero values for null. */
final class JsonDecoder extends Decoder {
    JsonDecoder(JsonParser in) {
        super(in);
    }

    @Override
    Object readRecord(RecordShape shape) {
        expectObject();
        @Nullable Object[] slots = new @Nullable Object[shape.slotCount()];
        for (String name = nextField(); name != null; name = nextField()) {
            JsonField field = shape.field(name);
            if (field == null || field.component().isComputed()) {
                in.skipChildren();
                continue;
            }
            // An empty field must not wipe out what its other spelling brought.
            Object value = read(field.type());
            if (slots[field.slot()] == null || !Encoder.isAbsent(field.type(), value)) {
                slots[field.slot()] = value;
            }
        }
        return shape.createFromSlots(slots);
    }

    @Override
    @Nullable
    Id readId() {
        String text = readString();
        return text.isEmpty() ? null : Id.parse(text);
    }

    @Override
    @Nullable
    Instant readInstant() {
        if (isString()) {
            String text = readString();
            return text.isEmpty() || text.equals(JsonEncoder.ZERO_TIME) ? null : Instant.parse(text);
        }
        long nanos = readLong();
        return nanos == 0 ? null : Instant.EPOCH.plusNanos(nanos);
    }

    @Override
    Bytes readBytes() {
        return Bytes.copyOf(
                Base64.getDecoder().decode(readString().replace("\n", "").replace("\r", "")));
    }

    /** An escape can spell half a surrogate pair, which UTF-8 cannot hold. */
    @Override
    String clean(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                int[] points = text.codePoints()
                        .map(point -> Character.getType(point) == Character.SURROGATE ? 0xfffd : point)
                        .toArray();
                return new String(points, 0, points.length);
            }
        }
        return text;
    }
}
