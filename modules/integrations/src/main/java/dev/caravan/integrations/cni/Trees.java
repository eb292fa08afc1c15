package dev.caravan.integrations.cni;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON whose shape is a plugin's to choose. What is missing, or of another type, is empty. */
final class Trees {
    private Trees() {}

    static Map<String, Object> object(@Nullable Object value) {
        var members = new LinkedHashMap<String, Object>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((name, member) -> {
                if (member != null) members.put(String.valueOf(name), member);
            });
        }
        return members;
    }

    static String text(Map<String, Object> object, String name) {
        return object.get(name) instanceof String text ? text : "";
    }

    static List<String> texts(Map<String, Object> object, String name) {
        return list(object, name).stream().map(String::valueOf).toList();
    }

    static List<Map<String, Object>> objects(Map<String, Object> object, String name) {
        return list(object, name).stream().map(Trees::object).toList();
    }

    private static List<?> list(Map<String, Object> object, String name) {
        return object.get(name) instanceof List<?> list ? list : List.of();
    }
}
