package dev.caravan.hcl.eval;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Spelling;
import dev.caravan.hcl.syntax.Attribute;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Named expressions that may refer to each other. Each is evaluated once, when it is first needed. */
final class Definitions {
    private final String name;
    private final List<Attribute> written;
    private final @Nullable Definitions outer;
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();
    private final Map<String, Value> values = new HashMap<>();
    private final Map<String, HclException> failures = new HashMap<>();
    private final Set<String> underway = new LinkedHashSet<>();
    private @Nullable Scope scope;

    Definitions(String name, List<Attribute> written, @Nullable Definitions outer) {
        this.name = name;
        this.written = written;
        this.outer = outer;
    }

    @Nullable
    Definitions named(String wanted) {
        if (name.equals(wanted)) return this;
        return outer == null ? null : outer.named(wanted);
    }

    void evaluateAll(Scope inner, Diagnostics diagnostics) {
        scope = inner;
        for (Attribute attribute : written) {
            Attribute earlier = attributes.putIfAbsent(attribute.name(), attribute);
            if (earlier == null) continue;
            diagnostics.error(
                    attribute.nameRange(),
                    qualified(attribute.name()) + " is already defined on line "
                            + earlier.nameRange().line() + ".");
        }
        for (Attribute attribute : attributes.values()) {
            try {
                member(attribute.name(), attribute.nameRange());
            } catch (HclException e) {
                diagnostics.addAll(e);
            }
        }
    }

    Value whole(Range use) {
        Map<String, Value> members = new HashMap<>();
        attributes.keySet().forEach(key -> members.put(key, member(key, use)));
        return requireNonNull(scope).budget().spendOn(Mapping.object(members), use);
    }

    Value member(String key, Range use) {
        Value known = values.get(key);
        if (known != null) return known;
        HclException failure = failures.get(key);
        if (failure != null) throw failure;
        Attribute attribute = attributes.get(key);
        if (attribute == null) {
            throw new HclException(
                    use, qualified(key) + " is not defined." + Spelling.didYouMean(key, attributes.keySet()));
        }
        if (!underway.add(key)) throw new HclException(use, qualified(key) + " depends on itself: " + cycle(key) + ".");
        try {
            Value value = Evaluator.evaluate(attribute.expression(), requireNonNull(scope));
            values.put(key, value);
            return value;
        } catch (HclException e) {
            failures.put(key, e);
            throw e;
        } finally {
            underway.remove(key);
        }
    }

    private String cycle(String key) {
        return Stream.concat(underway.stream().dropWhile(other -> !other.equals(key)), Stream.of(key))
                .collect(joining(" -> "));
    }

    private String qualified(String key) {
        return name + "." + key;
    }
}
