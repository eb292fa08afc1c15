package dev.caravan.hcl.eval;

import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Iteration, for {@code for} expressions and directives and for dynamic blocks. */
final class Loops {
    private Loops() {}

    /** Gives each key and value of a collection. A list's keys are its indexes; a set's are its values. */
    static void entries(Value collection, BiConsumer<Value, Value> action) {
        switch (collection) {
            case Mapping mapping -> mapping.entries().forEach((key, value) -> action.accept(Value.of(key), value));
            case Sequence sequence -> {
                int index = 0;
                for (Value value : sequence.elements()) {
                    action.accept(sequence.kind() == Sequence.Kind.SET ? value : Value.of(index++), value);
                }
            }
            default -> throw new IllegalArgumentException(collection.describe());
        }
    }

    static Value collection(Expression expression, Scope scope, String what) {
        Value value = Evaluator.evaluate(expression, scope);
        if (value instanceof Mapping || value instanceof Sequence) return value;
        throw new HclException(
                expression.range(), what + " needs a list, set, map or object, not " + value.describe() + ".");
    }

    static void each(Expression.Loop loop, @Nullable Expression filter, Scope scope, Consumer<Scope> body) {
        entries(collection(loop.collection(), scope, "\"for\""), (key, value) -> {
            scope.budget().spend(1, loop.collection().range());
            Scope inner =
                    (loop.keyName() == null ? scope : scope.with(loop.keyName(), key)).with(loop.valueName(), value);
            if (filter == null || Evaluator.condition(filter, inner)) body.accept(inner);
        });
    }

    static Value tuple(Expression.TupleFor expression, Scope scope) {
        List<Value> elements = new ArrayList<>();
        Scale scale = new Scale();
        each(
                expression.loop(),
                expression.filter(),
                scope,
                inner -> elements.add(scale.add(Evaluator.evaluate(expression.element(), inner))));
        return Sequence.tuple(elements);
    }

    static Value object(Expression.ObjectFor expression, Scope scope) {
        Expression.Item item = expression.item();
        Map<String, List<Value>> groups = new HashMap<>();
        Scale scale = new Scale();
        each(expression.loop(), expression.filter(), scope, inner -> {
            String key = Evaluator.evaluate(item.key(), inner, "Invalid key", Value::asString);
            List<Value> group = groups.computeIfAbsent(key, _ -> new ArrayList<>(1));
            if (!group.isEmpty() && !expression.grouped()) {
                throw new HclException(
                        item.key().range(),
                        "Two elements give the key \"" + key + "\". To group them, put ... after the value.");
            }
            group.add(scale.add(Evaluator.evaluate(item.value(), inner)));
        });
        Map<String, Value> attributes = new HashMap<>();
        groups.forEach(
                (key, group) -> attributes.put(key, expression.grouped() ? Sequence.tuple(group) : group.getFirst()));
        return Mapping.object(attributes);
    }

    /** Weighs a result while it grows, so that one too large is refused before it is all in memory. */
    private static final class Scale {
        private long weight;

        Value add(Value value) {
            weight += value.weight();
            LimitException.checkSize(weight);
            return value;
        }
    }
}
