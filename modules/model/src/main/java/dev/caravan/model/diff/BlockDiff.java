package dev.caravan.model.diff;

import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import dev.caravan.model.codec.ValueType.Kind;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.DiffName;
import dev.caravan.model.schema.HclNames;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.ReplacesAllocation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares two versions of any record of the job model, component by component. */
final class BlockDiff {
    private final boolean contextual;
    private final boolean annotate;
    private final List<FieldDiff> fields = new ArrayList<>();
    private final List<ObjectDiff> objects = new ArrayList<>();

    private BlockDiff(boolean contextual, boolean annotate) {
        this.contextual = contextual;
        this.annotate = annotate;
    }

    /**
     * Compares a job, a group or a task: without its name, its groups or tasks, or the fields that are unchanged.
     *
     * @param annotate whether to mark the fields whose change replaces allocations
     */
    static BlockDiff top(Versions<?> block, boolean contextual, boolean annotate) {
        BlockDiff diff = new BlockDiff(contextual, annotate);
        for (Component component : RecordShape.of(block.latest().getClass()).components()) {
            if (!component.has(Label.class)) {
                diff.compare(component, block, false);
            }
        }
        diff.fields.removeIf(field -> field.type() == Change.NONE);
        return diff;
    }

    List<FieldDiff> fields() {
        return fields.stream()
                .filter(field -> contextual || field.type() != Change.NONE)
                .sorted(Comparator.comparing(FieldDiff::name))
                .toList();
    }

    List<ObjectDiff> objects() {
        return List.copyOf(objects);
    }

    private void compare(Component component, Versions<?> block, boolean underReplacing) {
        ValueType type = component.type();
        Object before = valueIn(block.before(), component);
        Object after = valueIn(block.after(), component);
        boolean replacing = underReplacing || component.has(ReplacesAllocation.class);
        if (type.kind() == Kind.RECORD) {
            compareBlock(name(component, component.jsonName()), new Versions<>(before, after), replacing);
        } else if (HclNames.isRepeatedBlock(type)) {
            compareBlocks(component, elements(before), elements(after), replacing);
        } else if (!type.isCollection()) {
            add(FieldDiff.of(component.jsonName(), Flat.text(before), Flat.text(after)), replacing);
        } else if (type.kind() == Kind.MAP && type.element().kind() == Kind.STRING) {
            Flat.compare(component.jsonName(), before, after).forEach(field -> add(field, replacing));
        } else if (!Objects.equals(before, after)) {
            compareValues(component, before, after, replacing);
        }
    }

    /** An empty string or collection counts as absent; zero and false are values. */
    private static @Nullable Object valueIn(@Nullable Object block, Component component) {
        Object value = block == null ? null : component.get(block);
        ValueType type = component.type();
        return !type.javaType().isPrimitive() && Defaults.isLeftOut(type, value) ? null : value;
    }

    private static String name(Component component, String regular) {
        DiffName name = component.annotation(DiffName.class);
        return name == null ? regular : name.value();
    }

    private static List<Object> elements(@Nullable Object collection) {
        if (collection instanceof Map<?, ?> map) {
            return List.copyOf(map.values());
        }
        return collection == null ? List.of() : List.copyOf((List<?>) collection);
    }

    private void add(FieldDiff field, boolean replacing) {
        fields.add(annotate && replacing ? field.annotated(Effects.REPLACE) : field);
    }

    private void compareBlock(String name, Versions<Object> block, boolean replacing) {
        if (block.change() == Change.NONE) {
            return;
        }
        BlockDiff inner = new BlockDiff(contextual, annotate);
        for (Component component : RecordShape.of(block.latest().getClass()).components()) {
            inner.compare(component, block, replacing);
        }
        objects.add(new ObjectDiff(block.change(), name, inner.fields(), inner.objects()));
    }

    private void compareBlocks(Component component, List<Object> before, List<Object> after, boolean replacing) {
        if (before.equals(after)) {
            return;
        }
        Class<?> type = component.type().element().javaType();
        List<Versions<Object>> pairs = Versions.pair(before, after, BlockDiff::identity);
        if (pairs.stream().allMatch(pair -> pair.change() == Change.NONE)) {
            String positions = join(IntStream.rangeClosed(1, before.size()).boxed());
            String moved = join(after.stream().map(block -> before.indexOf(block) + 1));
            add(FieldDiff.of(component.jsonName() + " order", positions, moved), replacing);
        } else if (type != TaskGroup.class && type != Task.class) {
            pairs.forEach(pair -> compareBlock(name(component, type.getSimpleName()), pair, replacing));
        }
    }

    private static String join(Stream<Integer> numbers) {
        return numbers.map(String::valueOf).collect(Collectors.joining(", "));
    }

    /** A block with nothing to identify it, such as a constraint, is never edited: it is deleted and added. */
    private static Object identity(Object block) {
        List<?> key = key(block);
        return key.isEmpty() ? block : key;
    }

    /** The values of the components that identify a block. */
    static List<?> key(Object block) {
        List<@Nullable Object> key = new ArrayList<>();
        for (Component component : RecordShape.of(block.getClass()).components()) {
            if (component.has(Label.class) || component.has(Identifies.class)) {
                key.add(component.get(block));
            }
        }
        return key;
    }

    /** Compares a list as a set, and a free-form map leaf by leaf. */
    private void compareValues(
            Component component, @Nullable Object before, @Nullable Object after, boolean replacing) {
        String name = component.jsonName();
        List<FieldDiff> leaves = component.type().kind() == Kind.MAP
                ? Flat.compare("", before, after)
                : Versions.pair(elements(before), elements(after), value -> value).stream()
                        .map(value -> FieldDiff.of(name, Flat.text(value.before()), Flat.text(value.after())))
                        .toList();
        // Only the order or a value's type changed, which the leaves do not show.
        if (leaves.stream().allMatch(leaf -> leaf.type() == Change.NONE)) {
            leaves = List.of(FieldDiff.of(name, JsonCodec.writeString(before), JsonCodec.writeString(after)));
        }
        BlockDiff inner = new BlockDiff(contextual, annotate);
        leaves.forEach(leaf -> inner.add(leaf, replacing));
        objects.add(new ObjectDiff(Change.between(before, after), name, inner.fields(), List.of()));
    }
}
