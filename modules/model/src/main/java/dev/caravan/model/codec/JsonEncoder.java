package dev.caravan.model.codec;

import dev.caravan.model.Bytes;
import dev.caravan.model.Durations;
import dev.caravan.model.Id;
import java.time.Duration;
import java.time.Instant;
import tools.jackson.core.JsonGenerator;

/** Writes every field, with Go's zero values in place of null where Nomad's API has them. */
final class JsonEncoder extends Encoder {
    static final String ZERO_TIME = "0001-01-01T00:00:00Z";

    private final byte[] idText = new byte[Id.TEXT_LENGTH];

    JsonEncoder(JsonGenerator out) {
        super(out);
    }

    @Override
    void writeRecord(RecordShape shape, Object record) {
        out.writeStartObject();
        for (JsonField field : shape.fields()) {
            Component component = field.component();
            Object value = field.get(record);
            if (component.omitEmpty && isAbsent(field.type(), value)) {
                continue;
            }
            out.writeName(component.wireName);
            if (component.nullWhenEmpty && isAbsent(field.type(), value)) {
                out.writeNull();
            } else if (component.unixNanos) {
                out.writeNumber(value == null ? 0 : unixNanos((Instant) value));
            } else if (component.asText && value instanceof Duration duration) {
                out.writeString(duration.isZero() ? "" : Durations.format(duration));
            } else if (value == null) {
                writeZero(field.type());
            } else {
                write(field.type(), value);
            }
        }
        for (var vestige : shape.vestiges()) {
            out.writeName(vestige.getKey());
            out.writeRawValue(vestige.getValue());
        }
        out.writeEndObject();
    }

    private void writeZero(ValueType type) {
        switch (type.kind()) {
            case ID -> out.writeString("");
            case INSTANT -> out.writeString(ZERO_TIME);
            case ENUM -> out.writeString(type.nullable() ? "" : null);
            default -> out.writeNull();
        }
    }

    @Override
    void writeId(Id id) {
        id.writeText(idText);
        out.writeRawUTF8String(idText, 0, idText.length);
    }

    @Override
    void writeInstant(Instant instant) {
        out.writeString(instant.toString());
    }

    @Override
    void writeBytes(Bytes bytes) {
        out.writeString(bytes.isEmpty() ? null : bytes.toBase64());
    }

    @Override
    void writeDouble(double value) {
        if (Decoder.isWhole(value)) {
            out.writeNumber((long) value);
        } else {
            out.writeNumber(value);
        }
    }
}
