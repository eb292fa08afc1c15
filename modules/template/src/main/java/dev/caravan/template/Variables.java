package dev.caravan.template;

import dev.caravan.template.value.TemplateException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The variables in scope in one template, innermost last. */
final class Variables {
    private final List<String> names = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();

    Variables(@Nullable Object data) {
        declare("$", data);
    }

    void declare(String name, @Nullable Object value) {
        names.add(name);
        values.add(value);
    }

    void assign(String name, @Nullable Object value) {
        values.set(indexOf(name), value);
    }

    @Nullable
    Object get(String name) {
        return values.get(indexOf(name));
    }

    int scope() {
        return names.size();
    }

    void leave(int scope) {
        names.subList(scope, names.size()).clear();
        values.subList(scope, values.size()).clear();
    }

    private int indexOf(String name) {
        int index = names.lastIndexOf(name);
        if (index < 0) throw new TemplateException("undefined variable \"" + name + "\"");
        return index;
    }
}
