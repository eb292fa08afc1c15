package dev.caravan.model.validation;

import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.HclNames;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Required;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Enforces, at every depth, what components declare: {@link Required}, {@link Range} and {@link OneOf}. */
final class DeclaredRules {
    private DeclaredRules() {}

    static void check(Record block, Place place) {
        // A policy that is switched off is never read, and Nomad takes whatever it says.
        if (block instanceof ReschedulePolicy policy && !policy.enabled()) {
            return;
        }
        for (Component component : RecordShape.of(block.getClass()).components()) {
            Object value = component.get(block);
            if (component.has(Required.class) && Defaults.isLeftOut(component.type(), value)) {
                String name = component.has(Label.class) ? component.name() : HclNames.of(component);
                place.error(component.name(), "missing " + name);
            } else if (value != null) {
                check(component, value, place);
            }
        }
    }

    @SuppressWarnings("unchecked") // The component's type says that these collections hold records.
    private static void check(Component component, Object value, Place place) {
        boolean repeated = HclNames.isRepeatedBlock(component.type());
        switch (value) {
            case Record inner -> place.in(component.name(), inner, DeclaredRules::check);
            case List<?> list when repeated -> place.each(component.name(), (List<Record>) list, DeclaredRules::check);
            case Map<?, ?> map
            when repeated -> place.each(component.name(), (Map<String, Record>) map, DeclaredRules::check);
            case Number number -> checkRange(component, number.longValue(), place);
            case String word when !word.isEmpty() -> checkWord(component, word, place);
            case Duration duration
            when duration.isNegative() -> place.error(component.name(), HclNames.of(component) + " cannot be negative");
            default -> {}
        }
    }

    private static void checkRange(Component component, long number, Place place) {
        Range range = component.annotation(Range.class);
        if (range == null || (number >= range.min() && number <= range.max())) {
            return;
        }
        String limits = range.max() != Long.MAX_VALUE
                ? "must be between " + range.min() + " and " + range.max()
                : range.min() == 0 ? "cannot be negative" : "must be at least the minimum of " + range.min();
        place.error(component.name(), HclNames.of(component) + " " + limits + ", but is " + number);
    }

    private static void checkWord(Component component, String word, Place place) {
        OneOf oneOf = component.annotation(OneOf.class);
        if (oneOf != null && WireNames.parse(oneOf.value(), word).isEmpty()) {
            String choices = String.join(", ", WireNames.all(oneOf.value()));
            place.error(
                    component.name(),
                    "invalid %s \"%s\": use one of %s".formatted(HclNames.of(component), word, choices));
        }
    }
}
