package dev.caravan.hcl.eval;

import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Spelling;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.value.Indexing;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.List;

/** Evaluates references, and the attribute accesses, indexes and splats that follow an expression. */
final class Traversals {
    private Traversals() {}

    static Value traverse(Expression subject, List<Expression.Step> steps, Scope scope) {
        if (!(subject instanceof Expression.Variable(String name, Range range))) {
            return follow(Evaluator.evaluate(subject, scope), subject.range(), steps, scope);
        }
        Value value = scope.variable(name);
        if (value != null) return follow(value, range, steps, scope);

        Definitions definitions = scope.definitions(name);
        if (definitions != null) {
            if (steps.isEmpty() || steps.getFirst() instanceof Expression.Splat) {
                return follow(definitions.whole(range), range, steps, scope);
            }
            Range used = range.through(steps.getFirst().range());
            Value member = definitions.member(key(steps.getFirst(), scope).asString(), used);
            return follow(member, used, steps.subList(1, steps.size()), scope);
        }
        if (!scope.passesThrough(name)) {
            throw new HclException(
                    range, "There is no variable named \"" + name + "\"." + Spelling.didYouMean(name, scope.names()));
        }
        Range whole = steps.isEmpty() ? range : range.through(steps.getLast().range());
        if (!steps.stream().allMatch(Traversals::isConstant)) {
            throw new HclException(whole, "\"" + name + "\" is not known yet, so only a constant can index it.");
        }
        return Value.of("${" + whole.text() + "}");
    }

    /** Whether this is a name followed only by constant steps, such as {@code a.b[0]}. */
    static boolean isPlainReference(Expression.Traversal traversal) {
        return traversal.subject() instanceof Expression.Variable
                && traversal.steps().stream().allMatch(Traversals::isConstant);
    }

    static boolean passesThrough(Expression expression, Scope scope) {
        return switch (expression) {
            case Expression.Variable variable -> scope.passesThrough(variable.name());
            case Expression.Traversal path -> isPlainReference(path) && passesThrough(path.subject(), scope);
            default -> false;
        };
    }

    private static boolean isConstant(Expression.Step step) {
        return step instanceof Expression.Member
                || (step instanceof Expression.Index index && index.key() instanceof Expression.Literal);
    }

    private static Value follow(Value start, Range origin, List<Expression.Step> steps, Scope scope) {
        Value value = start;
        Range reached = origin;
        for (Expression.Step step : steps) {
            scope.budget().spend(1, step.range());
            try {
                value = step instanceof Expression.Splat splat
                        ? splat(value, reached, splat, scope)
                        : Indexing.element(value, key(step, scope));
            } catch (ValueException e) {
                String subject = reached.end() - reached.start() <= 40 ? reached.text() : "this value";
                throw scope.placed(step.range(), "Cannot look into " + subject, e);
            }
            reached = reached.through(step.range());
        }
        return value;
    }

    private static Value key(Expression.Step step, Scope scope) {
        return step instanceof Expression.Index index
                ? Evaluator.evaluate(index.key(), scope)
                : Value.of(((Expression.Member) step).name());
    }

    /** Null splats to nothing, and any other single value as if it were in a list. */
    private static Value splat(Value value, Range reached, Expression.Splat splat, Scope scope) {
        if (value.isNull()) return Sequence.tuple(List.of());
        Sequence sequence = value instanceof Sequence given ? given : Sequence.tuple(List.of(value));
        scope.budget().spend(sequence.elements().size(), splat.range());
        List<Value> results = sequence.elements().stream()
                .map(element -> follow(element, reached.through(splat.range()), splat.each(), scope))
                .toList();
        return sequence.kind() == Sequence.Kind.TUPLE ? Sequence.tuple(results) : Sequence.list(results);
    }
}
