package dev.caravan.template;

import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.template.value.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up {@code .Name} on a value: a method first, then a field, then a map's key. */
final class Members {
    private Members() {}

    static @Nullable Object get(
            @Nullable Object receiver, String name, List<@Nullable Object> arguments, MissingKey missingKey) {
        if (receiver == null) {
            if (missingKey == MissingKey.ERROR)
                throw new TemplateException("nil has no entry for key \"" + name + "\"");
            return null;
        }
        TemplateFunction method = receiver instanceof TemplateObject object ? object.method(name) : null;
        if (method != null) return method.call(new Arguments(arguments));
        Object member = member(receiver, name, missingKey);
        if (!arguments.isEmpty()) throw new TemplateException(name + " is not a method, so it takes no arguments");
        return member;
    }

    private static @Nullable Object member(Object receiver, String name, MissingKey missingKey) {
        if (receiver instanceof TemplateObject object && object.fieldNames().contains(name)) return object.field(name);
        if (!(Values.plain(receiver) instanceof Map<?, ?> map)) {
            throw new TemplateException("can't evaluate field " + name + " in type " + Values.typeName(receiver));
        }
        if (map.containsKey(name)) return map.get(name);
        return switch (missingKey) {
            case NO_VALUE -> null;
            case ZERO -> Values.zeroEntry(receiver);
            case ERROR -> throw new TemplateException("map has no entry for key \"" + name + "\"");
        };
    }
}
