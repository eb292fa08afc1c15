package dev.caravan.model.codec;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names of an enum's constants, or the tags of the records under a sealed interface. */
final class Vocabulary {
    private final Map<String, Object> byName = new HashMap<>();
    private final Map<Object, String> names = new LinkedHashMap<>();

    Vocabulary(Class<?> type) {
        if (type.isEnum()) {
            addConstants(type);
        } else {
            addRecords(type);
        }
    }

    private void addConstants(Class<?> type) {
        for (Object constant : requireNonNull(type.getEnumConstants())) {
            String name = ((Enum<?>) constant).name();
            try {
                Json json = type.getField(name).getAnnotation(Json.class);
                add(constant, json, name.toLowerCase(Locale.ROOT).replace('_', '-'));
            } catch (NoSuchFieldException e) {
                throw new LinkageError(type + " lacks its constant " + name, e);
            }
        }
    }

    private void addRecords(Class<?> type) {
        if (type.isRecord()) {
            add(type, type.getAnnotation(Json.class), type.getSimpleName());
        } else if (type.isSealed()) {
            for (Class<?> member : type.getPermittedSubclasses()) {
                addRecords(member);
            }
        } else {
            throw new IllegalArgumentException(type + " is neither a record nor sealed");
        }
    }

    private void add(Object member, @Nullable Json json, String regularName) {
        String name = json == null ? regularName : json.value();
        Object rival = byName.put(name, member);
        if (rival != null && !rival.equals(member)) {
            throw new IllegalArgumentException(member + " and " + rival + " are both named " + name + "; use @Json");
        }
        names.put(member, name);
        if (json != null) {
            for (String alias : json.aliases()) {
                byName.put(alias, member);
            }
        }
    }

    String nameOf(Object member) {
        return requireNonNull(names.get(member));
    }

    @Nullable
    Object find(String name) {
        return byName.get(name);
    }

    List<String> names() {
        return List.copyOf(names.values());
    }
}
