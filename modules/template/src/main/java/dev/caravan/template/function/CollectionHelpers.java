package dev.caravan.template.function;

import static dev.caravan.template.value.TemplateFunction.between;
import static dev.caravan.template.value.TemplateFunction.of;

import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Floats;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.template.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The helpers of consul-template that work on lists and maps. */
final class CollectionHelpers {
    private CollectionHelpers() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "contains" -> of(2, a -> holds(a.plain(1), a.plain(0)));
            case "in" -> of(2, a -> holds(a.plain(0), a.plain(1)));
            case "containsAll" -> of(2, a -> found(a) == a.list(0).size());
            case "containsAny" -> of(2, a -> found(a) > 0);
            case "containsNone" -> of(2, a -> found(a) == 0);
            case "containsNotAll" -> of(2, a -> found(a) < a.list(0).size());
            case "loop" -> between(1, 2, a -> loop(a.size() == 1 ? 0 : bound(a, 0), bound(a, a.size() - 1)));
            case "byTag" -> of(1, a -> byTag(a.list(0)));
            case "byKey" -> of(1, a -> Groupings.byKey(a.list(0)));
            case "byMeta" -> of(2, a -> Groupings.byMeta(a.string(0), a.list(1)));
            case "explode" -> of(1, a -> explode(Groupings.valuesByKey(a.list(0))));
            case "explodeMap" -> of(1, a -> explode(a.dict(0)));
            case "mergeMap" -> of(2, a -> a.dict(0).merge(a.dict(1), false));
            case "mergeMapWithOverride" -> of(2, a -> a.dict(0).merge(a.dict(1), true));
            default -> null;
        };
    }

    private static boolean holds(@Nullable Object haystack, @Nullable Object needle) {
        if (haystack instanceof String text) return needle instanceof String part && text.contains(part);
        return haystack instanceof List<?> list
                && list.stream().anyMatch(element -> Values.deepEquals(element, needle));
    }

    private static long found(Arguments arguments) {
        return arguments.list(0).stream()
                .filter(needle -> holds(arguments.plain(1), Values.plain(needle)))
                .count();
    }

    /** A bound may also be a number in a string, as from the environment. */
    private static long bound(Arguments arguments, int index) {
        if (!(arguments.plain(index) instanceof String text)) return arguments.count(index);
        return Floats.parseInteger(text)
                .filter(n -> n == n.intValue())
                .orElseThrow(() -> arguments.mismatch(index, "an integer"));
    }

    private static List<Long> loop(long from, long to) {
        Limits.checkElements(to - from);
        return LongStream.range(from, to).boxed().toList();
    }

    private static Map<String, List<Object>> byTag(List<@Nullable Object> services) {
        Map<String, List<Object>> groups = new TreeMap<>();
        for (Object service : services) {
            if (!(service instanceof TemplateObject object)
                    || !object.fieldNames().contains("Tags")) {
                throw new TemplateException("a list of services is required, not of " + Values.typeName(service));
            }
            for (Object tag : Values.elements(object.field("Tags"))) {
                groups.computeIfAbsent(Printer.text(tag), _ -> new ArrayList<>())
                        .add(service);
            }
        }
        return groups;
    }

    private static Dict explode(Dict flat) {
        Dict root = new Dict();
        flat.forEach((path, value) -> {
            List<String> parts = Strings.split(path, "/", -1);
            Limits.checkNesting(parts.size());
            Dict parent = root;
            for (String part : parts.subList(0, parts.size() - 1)) {
                if (!parent.containsKey(part)) parent.put(part, new Dict());
                if (!(parent.get(part) instanceof Dict child))
                    throw new TemplateException("\"" + path + "\" lies under a key that has a value");
                parent = child;
            }
            if (!parts.getLast().isEmpty()) parent.put(parts.getLast(), value);
        });
        return root;
    }
}
