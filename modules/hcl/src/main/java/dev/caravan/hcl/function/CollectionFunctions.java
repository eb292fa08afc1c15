package dev.caravan.hcl.function;

import static java.util.Objects.requireNonNull;

import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.value.Indexing;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Texts;
import dev.caravan.hcl.value.Type;
import dev.caravan.hcl.value.Unification;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The functions over lists, sets and maps. */
final class CollectionFunctions {
    private CollectionFunctions() {}

    static @Nullable Builtin find(String name) {
        return switch (name) {
            case "chunklist" -> Builtin.of((list, size) -> chunks(Unification.unify(list.asList()), size.asInt()));
            case "coalesce" -> Builtin.atLeast(1, all -> first(Unification.unify(all), value -> true, "null"));
            case "coalescelist" ->
                Builtin.atLeast(1, all -> first(all, list -> !list.asList().isEmpty(), "empty"));
            case "compact" -> Builtin.of(CollectionFunctions::compact);
            case "concat" -> Builtin.atLeast(1, CollectionFunctions::concat);
            case "contains" ->
                Builtin.of((list, value) -> Value.of(list.asList().contains(value)));
            case "distinct" ->
                Builtin.of(list -> Sequence.list(
                        Unification.unify(list.asList()).stream().distinct().toList()));
            case "element" ->
                Builtin.of((list, index) -> element(list.asList(), index.asLong()))
                        .selecting();
            case "flatten" -> Builtin.of(list -> Sequence.tuple(flatten(list.asList(), new ArrayList<>())));
            case "index" -> Builtin.of(Indexing::element).selecting();
            case "keys" ->
                Builtin.of(map -> listLike(
                        map, map.asMap().keySet().stream().map(Value::of).toList()));
            case "length" ->
                Builtin.of(all -> Value.of(
                                all instanceof Mapping
                                        ? all.asMap().size()
                                        : all.asList().size()))
                        .selecting();
            case "lookup" -> Builtin.of(CollectionFunctions::lookup).selecting();
            case "merge" -> Builtin.atLeast(0, CollectionFunctions::merge);
            case "reverse" -> Builtin.of(CollectionFunctions::reverse);
            case "setintersection" -> Builtin.atLeast(1, all -> combine(all, Set::retainAll));
            case "setproduct" -> Builtin.atLeast(2, CollectionFunctions::product);
            case "setunion" -> Builtin.atLeast(1, all -> combine(all, Set::addAll));
            case "slice" -> Builtin.of((list, start, end) -> slice(list, start.asInt(), end.asInt()));
            case "sort" ->
                Builtin.of(list -> Sequence.ofStrings(
                        list.asList().stream().map(Value::asString).sorted(Texts::compare)));
            case "values" ->
                Builtin.of(map -> listLike(map, List.copyOf(map.asMap().values())));
            case "zipmap" -> Builtin.of(CollectionFunctions::zip);
            default -> null;
        };
    }

    /** A list if the elements came from a collection of one type, and otherwise a tuple. */
    private static Value listLike(Value origin, List<Value> elements) {
        return isUniform(origin) ? Sequence.list(elements) : Sequence.tuple(elements);
    }

    private static boolean isUniform(Value value) {
        return (value instanceof Sequence sequence && sequence.kind() != Sequence.Kind.TUPLE)
                || (value instanceof Mapping mapping && mapping.kind() == Mapping.Kind.MAP);
    }

    private static Value chunks(List<Value> elements, int size) {
        if (size < 0) throw new ValueException("the size must not be negative");
        int step = size == 0 ? elements.size() : Math.min(size, elements.size());
        List<Value> chunks = new ArrayList<>();
        for (int i = 0; i < elements.size(); i += step) {
            chunks.add(Sequence.list(elements.subList(i, Math.min(elements.size(), i + step))));
        }
        return Sequence.list(chunks);
    }

    private static Value first(List<Value> values, Predicate<Value> wanted, String otherwise) {
        return values.stream()
                .filter(value -> !value.isNull() && wanted.test(value))
                .findFirst()
                .orElseThrow(() -> new ValueException("every argument is " + otherwise));
    }

    private static Value compact(Value list) {
        return Sequence.ofStrings(list.asList().stream()
                .filter(element -> !element.isNull())
                .map(Value::asString)
                .filter(text -> !text.isEmpty()));
    }

    private static List<Value> allElements(List<Value> lists) {
        LimitException.checkSize(lists.stream().mapToLong(Value::weight).sum());
        return lists.stream().flatMap(list -> list.asList().stream()).toList();
    }

    private static Value concat(List<Value> lists) {
        List<Value> elements = allElements(lists);
        if (!lists.stream().allMatch(CollectionFunctions::isUniform)) return Sequence.tuple(elements);
        try {
            return Sequence.list(Unification.unify(elements));
        } catch (ValueException noCommonType) {
            return Sequence.tuple(elements);
        }
    }

    private static Value element(List<Value> elements, long index) {
        if (elements.isEmpty()) throw new ValueException("the list is empty");
        return elements.get(Math.floorMod(index, elements.size()));
    }

    private static List<Value> flatten(List<Value> elements, List<Value> out) {
        for (Value element : elements) {
            if (element instanceof Sequence inner) flatten(inner.elements(), out);
            else out.add(element);
        }
        return out;
    }

    private static Value lookup(Value map, Value key, Value fallback) {
        Value found = map.asMap().get(key.asString());
        if (found != null) return found;
        if (!isUniform(map) || map.asMap().isEmpty()) return fallback;
        return Type.of(requireNonNull(map.asMap().firstEntry()).getValue()) instanceof Type.Simple element
                ? element.convert(fallback)
                : fallback;
    }

    private static Value merge(List<Value> maps) {
        Map<String, Value> merged = new HashMap<>();
        maps.stream().filter(map -> !map.isNull()).forEach(map -> merged.putAll(map.asMap()));
        boolean uniform = !maps.isEmpty()
                && maps.stream().allMatch(CollectionFunctions::isUniform)
                && merged.values().stream().map(Type::of).distinct().count() <= 1;
        return uniform ? Mapping.map(merged) : Mapping.object(merged);
    }

    /** Documented for lists, while Nomad itself takes only strings. Both work. */
    private static Value reverse(Value value) {
        if (value instanceof Sequence sequence)
            return listLike(value, sequence.elements().reversed());
        return Value.of(TextFunctions.reverse(value.asString()));
    }

    private static Value combine(List<Value> sets, BiConsumer<Set<Value>, Set<Value>> operation) {
        List<Value> unified = Unification.unify(allElements(sets));
        int done = sets.getFirst().asList().size();
        Set<Value> result = new HashSet<>(unified.subList(0, done));
        for (Value set : sets.subList(1, sets.size())) {
            operation.accept(
                    result,
                    new HashSet<>(unified.subList(done, done + set.asList().size())));
            done += set.asList().size();
        }
        return Sequence.set(result);
    }

    private static Value product(List<Value> factors) {
        List<List<Value>> choices = factors.stream()
                .map(factor -> Unification.unify(factor.asList()))
                .toList();
        double count = choices.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        LimitException.checkSize((long) (count * (choices.size() + 1) * Limits.ELEMENT_BYTES));
        List<Value> rows = new ArrayList<>();
        for (int n = 0; n < count; n++) {
            List<Value> row = new ArrayList<>();
            int rest = n;
            for (List<Value> choice : choices.reversed()) {
                row.add(choice.get(rest % choice.size()));
                rest /= choice.size();
            }
            rows.add(Sequence.tuple(row.reversed()));
        }
        Sequence ordered = Sequence.list(rows);
        boolean anySet = factors.stream().anyMatch(factor -> ((Sequence) factor).kind() == Sequence.Kind.SET);
        return anySet ? Sequence.set(rows) : ordered;
    }

    private static Value slice(Value list, int start, int end) {
        int size = list.asList().size();
        if (start < 0 || start > end || end > size) {
            throw new ValueException("a list of length " + size + " has no slice from " + start + " to " + end);
        }
        return listLike(list, list.asList().subList(start, end));
    }

    private static Value zip(Value keys, Value values) {
        int size = keys.asList().size();
        if (size != values.asList().size()) {
            throw new ValueException(
                    "there are " + size + " keys but " + values.asList().size() + " values");
        }
        Map<String, Value> entries = new HashMap<>();
        for (int i = 0; i < size; i++)
            entries.put(keys.asList().get(i).asString(), values.asList().get(i));
        return isUniform(values) ? Mapping.map(entries) : Mapping.object(entries);
    }
}
