package dev.caravan.api.query;

import static java.util.Objects.requireNonNull;

import dev.caravan.filter.View;
import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.codec.JsonField;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.WireNames;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Shows the model to a filter as its JSON would look, without making the JSON. */
public final class RecordView implements View.Struct {
    private final Object value;
    private final RecordShape shape;

    private RecordView(Record value) {
        this.value = value;
        shape = RecordShape.of(value.getClass());
    }

    public static Object of(Object value) {
        return switch (value) {
            case Id id -> id.toString();
            case Enum<?> constant -> WireNames.of(constant);
            case Duration duration -> duration.toNanos();
            case Instant instant -> instant.toString();
            case Bytes bytes -> bytes.toBase64();
            case Record fields -> new RecordView(fields);
            default -> value;
        };
    }

    @Override
    public boolean has(String field) {
        return shape.field(field) != null;
    }

    @Override
    public @Nullable Object get(String name) {
        JsonField field = requireNonNull(shape.field(name));
        Object found = field.get(value);
        return field.isUnixNanos() && found instanceof Instant time
                ? Instant.EPOCH.until(time, ChronoUnit.NANOS)
                : found;
    }
}
