package dev.caravan.filter;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tests one item against a condition. */
final class Evaluation {
    /** Quantifiers nest, and each multiplies the work. */
    private static final int MAX_STEPS = 1_000_000;

    private enum Nothing {
        /** A key that its map lacks. It equals nothing. */
        ABSENT,
        /** A null, which stands for the zero of whatever type it has. */
        NIL
    }

    private final Object item;
    private final View view;
    private Map<String, Object> bindings = Map.of();
    private int steps;

    Evaluation(Object item, View view) {
        this.item = item;
        this.view = view;
    }

    boolean test(Condition condition) {
        if (++steps > MAX_STEPS)
            throw new FilterException("the filter takes over " + MAX_STEPS + " steps for one item");
        return switch (condition) {
            case Condition.And(var terms) -> terms.stream().allMatch(this::test);
            case Condition.Or(var terms) -> terms.stream().anyMatch(this::test);
            case Condition.Not(var term) -> !test(term);
            case Condition.Equals(var selector, var literal) -> isEqual(select(selector), literal, selector);
            case Condition.Contains(var selector, var literal) -> contains(selector, literal);
            case Condition.IsEmpty(var selector) -> isEmpty(selector);
            case Condition.IsNil(var selector) -> select(selector) instanceof Nothing;
            case Condition.Quantified quantified -> quantify(quantified);
            case Condition.Matches(var selector, var pattern) ->
                switch (select(selector)) {
                    case String text -> pattern.isFoundIn(text);
                    case Nothing nothing -> nothing == Nothing.NIL && pattern.isFoundIn("");
                    default -> throw unsuitable(selector, "is not text, so it cannot match a pattern");
                };
        };
    }

    private static boolean isEqual(Object value, String literal, List<String> selector) {
        return switch (value) {
            case String text -> text.equals(literal);
            case Boolean truth -> truth == truth(literal, selector);
            case Number number -> isEqualNumber(number, literal, selector);
            case Nothing nothing ->
                nothing == Nothing.NIL && List.of("", "0", "false").contains(literal);
            default -> throw unsuitable(selector, "cannot be compared with a single value");
        };
    }

    private static boolean truth(String literal, List<String> selector) {
        return switch (literal) {
            case "1", "t", "T", "true", "True", "TRUE" -> true;
            case "0", "f", "F", "false", "False", "FALSE" -> false;
            default -> throw unsuitable(selector, "is true or false, not \"" + literal + "\"");
        };
    }

    private static boolean isEqualNumber(Number number, String literal, List<String> selector) {
        try {
            boolean whole = (number instanceof Long || number instanceof Integer) && !literal.contains(".");
            return whole
                    ? number.longValue() == Long.decode(literal)
                    : number.doubleValue() == Double.parseDouble(literal);
        } catch (NumberFormatException e) {
            throw unsuitable(selector, "is a number, not \"" + literal + "\"");
        }
    }

    private boolean contains(List<String> selector, String literal) {
        return switch (select(selector)) {
            case String text -> text.contains(literal);
            case Map<?, ?> map -> map.containsKey(literal);
            case Collection<?> list -> list.stream().anyMatch(element -> isEqual(shown(element), literal, selector));
            case Nothing _ -> false;
            default -> throw unsuitable(selector, "is not text, a list or a map, so it contains nothing");
        };
    }

    private boolean isEmpty(List<String> selector) {
        return switch (select(selector)) {
            case String text -> text.isEmpty();
            case Map<?, ?> map -> map.isEmpty();
            case Collection<?> list -> list.isEmpty();
            case View.Struct _ -> false;
            case Nothing _ -> true;
            default -> throw unsuitable(selector, "is not text, a list or a map, so it cannot be empty");
        };
    }

    private boolean quantify(Condition.Quantified quantified) {
        Object collection = select(quantified.selector());
        Map<Object, Object> members = new LinkedHashMap<>();
        switch (collection) {
            case Map<?, ?> map -> map.forEach((key, value) -> members.put(shown(key), shown(value)));
            case Collection<?> list -> list.forEach(element -> members.put(members.size(), shown(element)));
            case Nothing _ -> {}
            default -> throw unsuitable(quantified.selector(), "is not a list or a map");
        }
        Map<String, Object> outer = bindings;
        bindings = new HashMap<>(outer);
        Predicate<Map.Entry<Object, Object>> holds = member -> {
            List<String> names = quantified.names();
            bindings.put(names.getFirst(), member.getKey());
            if (names.size() == 2 || collection instanceof Collection) bindings.put(names.getLast(), member.getValue());
            return test(quantified.body());
        };
        boolean result = quantified.all()
                ? members.entrySet().stream().allMatch(holds)
                : members.entrySet().stream().anyMatch(holds);
        bindings = outer;
        return result;
    }

    private Object select(List<String> selector) {
        Object bound = bindings.get(selector.getFirst());
        Object value = bound != null ? bound : shown(item);
        for (int i = bound != null ? 1 : 0; i < selector.size(); i++) {
            String part = selector.get(i);
            value = switch (value) {
                case View.Struct struct when struct.has(part) -> shown(struct.get(part));
                case Map<?, ?> map -> map.containsKey(part) ? shown(map.get(part)) : Nothing.ABSENT;
                case Collection<?> list when part.matches("\\d{1,9}") -> element(list, Integer.parseInt(part));
                case Nothing _ -> Nothing.ABSENT;
                default ->
                    throw new FilterException("there is no field " + String.join(".", selector.subList(0, i + 1)));
            };
        }
        return value;
    }

    private Object element(Collection<?> list, int index) {
        return index < list.size() ? shown(new ArrayList<>(list).get(index)) : Nothing.ABSENT;
    }

    private Object shown(@Nullable Object value) {
        return value == null ? Nothing.NIL : view.of(value);
    }

    private static FilterException unsuitable(List<String> selector, String why) {
        return new FilterException(String.join(".", selector) + " " + why);
    }
}
