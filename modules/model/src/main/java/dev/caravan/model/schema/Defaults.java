package dev.caravan.model.schema;

import dev.caravan.model.Durations;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills in what a record left out: from its {@link Default}s, or from another record of its type. */
public final class Defaults {
    private static final ClassValue<List<Rule>> RULES = new ClassValue<>() {
        @Override
        protected List<Rule> computeValue(Class<?> type) {
            List<Rule> rules = new ArrayList<>();
            for (Component component : RecordShape.of(type).components()) {
                Default declared = component.annotation(Default.class);
                if (declared != null) {
                    rules.add(new Rule(component, declared.at(), parse(component.type(), declared.value())));
                }
            }
            return List.copyOf(rules);
        }
    };

    private record Rule(Component component, Stage stage, Object value) {}

    private Defaults() {}

    /** A record of this type with everything left out. */
    public static <T extends Record> T empty(Class<T> type) {
        return type.cast(RecordShape.of(type).empty());
    }

    /** An immutable copy in which no collection or string is null, and no default is filled in. */
    public static <T extends Record> T normalize(T record) {
        return sameType(record, fillRecord(record, null));
    }

    /** Like {@link #normalize}, with the defaults up to this stage filled in at every depth. */
    public static <T extends Record> T fill(T record, Stage stage) {
        return sameType(record, fillRecord(record, stage));
    }

    /** Takes what {@code own} left out from {@code parent}, component by component. */
    public static <T extends Record> T inherit(@Nullable T own, T parent) {
        if (own == null) {
            return parent;
        }
        RecordShape shape = RecordShape.of(own.getClass());
        @Nullable Object[] values = shape.values(own);
        for (Component component : shape.components()) {
            if (isLeftOut(component.type(), values[component.index()])) {
                values[component.index()] = component.get(parent);
            }
        }
        return sameType(own, shape.create(values));
    }

    public static boolean isLeftOut(ValueType type, @Nullable Object value) {
        return value == null || value.equals(type.absent());
    }

    private static Object fillRecord(Object record, @Nullable Stage stage) {
        RecordShape shape = RecordShape.of(record.getClass());
        @Nullable Object[] values = shape.values(record);
        for (Rule rule : RULES.get(record.getClass())) {
            int index = rule.component().index();
            if (stage != null
                    && rule.stage().compareTo(stage) <= 0
                    && isLeftOut(rule.component().type(), values[index])) {
                values[index] = rule.value();
            }
        }
        for (Component component : shape.components()) {
            Object value = values[component.index()];
            values[component.index()] = value == null ? null : fillValue(component.type(), value, stage);
        }
        return shape.create(values);
    }

    private static Object fillValue(ValueType type, Object value, @Nullable Stage stage) {
        return switch (type.kind()) {
            case RECORD -> fillRecord(value, stage);
            case LIST -> {
                List<Object> elements = new ArrayList<>();
                for (Object element : (List<?>) value) {
                    elements.add(fillValue(type.element(), element, stage));
                }
                yield List.copyOf(elements);
            }
            case MAP -> {
                Map<String, @Nullable Object> entries = new HashMap<>();
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    Object held = entry.getValue();
                    String key = (String) entry.getKey();
                    entries.put(key, held == null ? null : fillValue(type.element(), labelled(held, key), stage));
                }
                yield FrozenMap.copyOf(entries);
            }
            default -> value;
        };
    }

    /** In JSON, a block's key in a map and its label are separate. The key counts. */
    private static Object labelled(Object value, String key) {
        Component label = value instanceof Record ? HclNames.labelOf(RecordShape.of(value.getClass())) : null;
        if (label == null) {
            return value;
        }
        RecordShape shape = RecordShape.of(value.getClass());
        @Nullable Object[] values = shape.values(value);
        values[label.index()] = key;
        return shape.create(values);
    }

    private static Object parse(ValueType type, String text) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case INT -> Integer.valueOf(text);
            case LONG -> Long.valueOf(text);
            case STRING -> text;
            case DURATION -> Durations.parse(text);
            case LIST -> List.of(parse(type.element(), text));
            case RECORD -> RecordShape.of(type.javaType()).empty();
            default -> throw new IllegalArgumentException("a " + type.kind() + " cannot have a default");
        };
    }

    @SuppressWarnings("unchecked")
    private static <T> T sameType(T model, Object copy) {
        return (T) model.getClass().cast(copy);
    }
}
