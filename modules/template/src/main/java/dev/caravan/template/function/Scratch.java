package dev.caravan.template.function;

import static dev.caravan.template.value.TemplateFunction.of;

import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Struct;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code scratch}: storage that lasts for one rendering. Methods that store give an empty string. */
public final class Scratch {
    private Scratch() {}

    public static TemplateObject create() {
        Dict values = new Dict();
        return Struct.builder("scratch")
                .method("Key", of(1, a -> values.containsKey(a.string(0))))
                .method("Get", of(1, a -> values.get(a.string(0))))
                .method("Set", of(2, a -> store(values, a.string(0), a.get(1), true)))
                .method("SetX", of(2, a -> store(values, a.string(0), a.get(1), false)))
                .method("MapSet", of(3, a -> store(map(values, a.string(0)), a.string(1), a.get(2), true)))
                .method("MapSetX", of(3, a -> store(map(values, a.string(0)), a.string(1), a.get(2), false)))
                .method(
                        "MapValues",
                        of(
                                1,
                                a -> values.containsKey(a.string(0))
                                        ? map(values, a.string(0)).values()
                                        : List.of()))
                .build();
    }

    private static String store(Dict into, String key, @Nullable Object value, boolean overwrite) {
        if (overwrite || !into.containsKey(key)) into.put(key, value);
        return "";
    }

    private static Dict map(Dict values, String key) {
        if (!values.containsKey(key)) values.put(key, new Dict());
        if (values.get(key) instanceof Dict map) return map;
        throw new TemplateException("the scratch value \"" + key + "\" is not a map");
    }
}
