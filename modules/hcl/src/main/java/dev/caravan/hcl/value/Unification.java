package dev.caravan.hcl.value;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds the one type that several values can all take, as the results of a conditional and a list's elements must. */
public final class Unification {
    private Unification() {}

    /** The values, each converted to their common type. */
    public static List<Value> unify(List<Value> values) {
        List<Type> types = values.stream().map(Type::of).toList();
        if (allEqual(types)) return values;
        return values.stream().map(common(types)::convert).toList();
    }

    static Type commonType(Collection<Value> values) {
        return common(values.stream().map(Type::of).toList());
    }

    private static Type common(List<Type> all) {
        List<Type> types = all.stream().filter(type -> type != Type.Simple.ANY).toList();
        if (types.isEmpty()) return Type.Simple.ANY;
        if (allEqual(types)) return types.getFirst();
        if (all(types, Type.Simple.class) && types.contains(Type.Simple.STRING)) return Type.Simple.STRING;
        if (types.stream().allMatch(type -> type instanceof Type.MapOf || type instanceof Type.ObjectOf)) {
            return commonMapping(types);
        }
        if (types.stream().allMatch(Unification::isSequence)) return commonSequence(types);
        throw new ValueException("there is no common type for "
                + types.stream().map(Unification::name).distinct().collect(joining(" and ")));
    }

    private static Type commonSequence(List<Type> types) {
        List<List<Type>> members = types.stream().map(Unification::members).toList();
        if (all(types, Type.TupleOf.class)
                && allEqual(members.stream().map(List::size).toList())) {
            return new Type.TupleOf(columns(members));
        }
        Type element = common(members.stream().flatMap(List::stream).toList());
        boolean set = types.stream().anyMatch(Type.SetOf.class::isInstance)
                && types.stream().noneMatch(Type.ListOf.class::isInstance);
        return set ? new Type.SetOf(element) : new Type.ListOf(element);
    }

    private static Type commonMapping(List<Type> types) {
        List<List<Type>> members = types.stream().map(Unification::members).toList();
        if (all(types, Type.ObjectOf.class)
                && allEqual(types.stream().map(Unification::names).toList())) {
            Iterator<Type> columns = columns(members).iterator();
            SortedMap<String, Type> attributes = new TreeMap<>();
            names(types.getFirst()).forEach(name -> attributes.put(name, columns.next()));
            return new Type.ObjectOf(attributes, Map.of());
        }
        return new Type.MapOf(common(members.stream().flatMap(List::stream).toList()));
    }

    private static List<Type> columns(List<List<Type>> rows) {
        return IntStream.range(0, rows.getFirst().size())
                .mapToObj(i -> common(rows.stream().map(row -> row.get(i)).toList()))
                .toList();
    }

    private static List<Type> members(Type type) {
        return switch (type) {
            case Type.Simple _ -> List.of();
            case Type.ListOf(Type element) -> List.of(element);
            case Type.SetOf(Type element) -> List.of(element);
            case Type.MapOf(Type element) -> List.of(element);
            case Type.TupleOf(List<Type> elements) -> elements;
            case Type.ObjectOf object -> List.copyOf(object.attributes().values());
        };
    }

    private static Set<String> names(Type object) {
        return ((Type.ObjectOf) object).attributes().keySet();
    }

    private static String name(Type type) {
        if (type instanceof Type.Simple) return type.toString();
        return isSequence(type) ? "list" : "object";
    }

    private static boolean isSequence(Type type) {
        return type instanceof Type.ListOf || type instanceof Type.SetOf || type instanceof Type.TupleOf;
    }

    private static boolean all(List<Type> types, Class<? extends Type> kind) {
        return types.stream().allMatch(kind::isInstance);
    }

    private static boolean allEqual(List<?> items) {
        return items.stream().allMatch(item -> item.equals(items.getFirst()));
    }
}
