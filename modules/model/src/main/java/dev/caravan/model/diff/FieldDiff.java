package dev.caravan.model.diff;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.codec.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value, before and after, as text. A duration is in nanoseconds, and what is absent is empty. */
public record FieldDiff(
        Change type,
        String name,
        @Json("Old") String before,
        @Json("New") String after,
        List<String> annotations) {

    static FieldDiff of(String name, @Nullable String before, @Nullable String after) {
        Change type = Change.between(before, after);
        return new FieldDiff(type, name, requireNonNullElse(before, ""), requireNonNullElse(after, ""), List.of());
    }

    FieldDiff annotated(String annotation) {
        return type == Change.NONE ? this : new FieldDiff(type, name, before, after, List.of(annotation));
    }
}
