package dev.caravan.model.validation;

import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.job.Job;
import dev.caravan.model.schema.HclNames;
import dev.caravan.model.schema.Label;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A block of the job under validation: where its problems are reported, and the way to the blocks inside it. */
final class Place {
    private final Problems problems;
    private final Object block;
    private final String path;
    private final String description;

    Place(Problems problems, Job job) {
        this(problems, job, "", "");
    }

    private Place(Problems problems, Object block, String path, String description) {
        this.problems = problems;
        this.block = block;
        this.path = path;
        this.description = description;
    }

    /** Reports an error in one of this block's components or, for the empty name, in the block as a whole. */
    void error(String component, String message) {
        problems.error(pathOf(component), description.isEmpty() ? message : description + ": " + message);
    }

    void warn(String component, String message) {
        problems.warn(pathOf(component), description.isEmpty() ? message : description + ": " + message);
    }

    void errorIf(boolean wrong, String component, String message) {
        if (wrong) {
            error(component, message);
        }
    }

    void warnIf(boolean unwise, String component, String message) {
        if (unwise) {
            warn(component, message);
        }
    }

    /** Checks the block that a component holds, if it holds one. */
    <T extends Record> void in(String component, @Nullable T inner, BiConsumer<T, Place> check) {
        if (inner != null) {
            check.accept(inner, enter(inner, pathOf(component), hclName(component)));
        }
    }

    /** Checks each block of a component that holds a list. */
    <T extends Record> void each(String component, List<T> blocks, BiConsumer<T, Place> check) {
        for (int i = 0; i < blocks.size(); i++) {
            T inner = blocks.get(i);
            String name = nameOf(inner).map(Place::quote).orElse(String.valueOf(i + 1));
            check.accept(inner, enter(inner, pathOf(component) + "[" + i + "]", hclName(component) + " " + name));
        }
    }

    /** Checks each block of a component that holds a map. */
    <T extends Record> void each(String component, Map<String, T> blocks, BiConsumer<T, Place> check) {
        blocks.forEach((key, inner) -> check.accept(
                inner, enter(inner, pathOf(component) + "[" + key + "]", hclName(component) + " " + quote(key))));
    }

    /** Refuses each block whose key is that of an earlier one. */
    <T extends Record> void distinct(String component, List<T> blocks, Function<T, ?> key, String what) {
        Set<Object> seen = new HashSet<>();
        each(
                component,
                blocks,
                (inner, place) -> place.errorIf(
                        !seen.add(key.apply(inner)), "", "duplicate: an earlier block has the same " + what));
    }

    static String quote(String text) {
        return '"' + text + '"';
    }

    private Place enter(Object inner, String innerPath, String name) {
        return new Place(problems, inner, innerPath, description.isEmpty() ? name : description + ", " + name);
    }

    private String pathOf(String component) {
        return path.isEmpty() || component.isEmpty() ? path + component : path + "." + component;
    }

    private String hclName(String component) {
        for (Component candidate : RecordShape.of(block.getClass()).components()) {
            if (candidate.name().equals(component)) {
                return HclNames.of(candidate);
            }
        }
        throw new IllegalArgumentException(block.getClass() + " has no component " + component);
    }

    /** A block's label or name, unless that is a made-up one with quotes of its own. */
    private static Optional<String> nameOf(Object inner) {
        for (Component component : RecordShape.of(inner.getClass()).components()) {
            if ((component.has(Label.class) || component.name().equals("name"))
                    && component.get(inner) instanceof String name) {
                return name.isEmpty() || name.contains("\"") ? Optional.empty() : Optional.of(name);
            }
        }
        return Optional.empty();
    }
}
