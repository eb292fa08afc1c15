package dev.caravan.jobspec;

import static java.util.Objects.requireNonNull;

import dev.caravan.hcl.source.Range;
import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.validation.Problem;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where in the source each record was written. Records are told apart by identity, since equal ones may repeat. */
final class Origins {
    private static final Pattern STEP = Pattern.compile("(?<component>\\w+)(?:\\[(?<key>[^\\]]*)])?");

    private record Origin(Range block, Map<String, Range> components) {}

    private final IdentityHashMap<Object, Origin> origins = new IdentityHashMap<>();

    void add(Object record, Range block, Map<String, Range> components) {
        origins.put(record, new Origin(block, components));
    }

    /** Gives a record that was derived from another the same origin, and returns it. */
    <T extends Record> T carry(Record from, T to) {
        origins.put(to, requireNonNull(origins.get(from)));
        return to;
    }

    Range of(Record record) {
        return requireNonNull(origins.get(record)).block();
    }

    /** The place of a {@link Problem}'s path or, where the file left that out, of the nearest block around it. */
    Optional<Range> find(Record root, String path) {
        Object record = root;
        Origin origin = requireNonNull(origins.get(root));
        for (Matcher step = STEP.matcher(path); step.find(); ) {
            Range attribute = origin.components().get(step.group("component"));
            if (attribute != null) {
                return Optional.of(attribute);
            }
            Object inner = follow(record, step.group("component"), step.group("key"));
            Origin innerOrigin = inner == null ? null : origins.get(inner);
            if (inner == null || innerOrigin == null) {
                break;
            }
            record = inner;
            origin = innerOrigin;
        }
        return Optional.of(origin.block());
    }

    private static @Nullable Object follow(Object record, String name, @Nullable String key) {
        for (Component component : RecordShape.of(record.getClass()).components()) {
            if (component.name().equals(name)) {
                Object value = component.get(record);
                if (key != null && value instanceof List<?> list) {
                    int index = Integer.parseInt(key);
                    return index < list.size() ? list.get(index) : null;
                }
                return key != null && value instanceof Map<?, ?> map ? map.get(key) : value;
            }
        }
        return null;
    }
}
