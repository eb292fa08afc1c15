package dev.caravan.hcl.eval;

import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.syntax.Operator;
import dev.caravan.hcl.value.Arithmetic;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Unification;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Computes the value of an expression. */
final class Evaluator {
    /** Fractions are rounded to binary and back, which is slow. */
    private static final int FRACTION_STEPS = 50;

    private Evaluator() {}

    static Value evaluate(Expression expression, Scope scope) {
        scope.budget().enter(expression.range());
        try {
            return compute(expression, scope);
        } catch (ValueException e) {
            throw scope.placed(expression.range(), "Invalid expression", e);
        } finally {
            scope.budget().leave();
        }
    }

    /** Evaluates and converts; a refusal is placed at the expression and opens with {@code what}. */
    static <T> T evaluate(Expression expression, Scope scope, String what, Function<Value, T> conversion) {
        Value value = evaluate(expression, scope);
        return scope.placing(expression.range(), what, () -> conversion.apply(value));
    }

    /** The value, or nothing if the expression fails for any reason but a limit. */
    static Optional<Value> attempt(Expression expression, Scope scope) {
        try {
            return Optional.of(evaluate(expression, scope));
        } catch (HclException e) {
            if (scope.budget().isExceeded()) throw e;
            return Optional.empty();
        }
    }

    static boolean condition(Expression expression, Scope scope) {
        return evaluate(expression, scope, "Invalid condition", Value::asBool);
    }

    private static Value compute(Expression expression, Scope scope) {
        return switch (expression) {
            case Expression.Literal literal -> literal.value();
            case Expression.Parenthesized parenthesized -> evaluate(parenthesized.inner(), scope);
            case Expression.Variable variable -> Traversals.traverse(variable, List.of(), scope);
            case Expression.Traversal traversal -> Traversals.traverse(traversal.subject(), traversal.steps(), scope);
            case Expression.Call call -> Calls.call(call, scope);
            case Expression.Not not -> Value.of(!truth(not.operand(), scope));
            case Expression.Negation negation ->
                Value.of(number(negation.operand(), scope).negate());
            case Expression.Binary binary -> binary(binary.left(), binary.operator(), binary.right(), scope);
            case Expression.Conditional conditional -> conditional(conditional, scope);
            case Expression.TupleOf tuple -> tuple(tuple, scope);
            case Expression.ObjectOf object -> object(object, scope);
            case Expression.TupleFor loop -> Loops.tuple(loop, scope);
            case Expression.ObjectFor loop -> Loops.object(loop, scope);
            case Expression.Interpolation interpolation -> interpolation(interpolation, scope);
            case Expression.Template _, Expression.TemplateIf _, Expression.TemplateFor _ -> {
                StringBuilder text = new StringBuilder();
                render(expression, scope, text);
                yield scope.budget().spendOn(Value.of(text.toString()), expression.range());
            }
        };
    }

    private static Value binary(Expression left, Operator operator, Expression right, Scope scope) {
        return switch (operator) {
            case OR -> Value.of(truth(left, scope) || truth(right, scope));
            case AND -> Value.of(truth(left, scope) && truth(right, scope));
            case EQUAL -> Value.of(equal(left, right, scope));
            case NOT_EQUAL -> Value.of(!equal(left, right, scope));
            default -> {
                BigDecimal a = number(left, scope);
                BigDecimal b = number(right, scope);
                if (a.scale() > 0 || b.scale() > 0 || operator == Operator.DIVIDE)
                    scope.budget().spend(FRACTION_STEPS, left.range());
                yield arithmetic(a, operator, b);
            }
        };
    }

    private static boolean equal(Expression left, Expression right, Scope scope) {
        Value a = evaluate(left, scope);
        Value b = evaluate(right, scope);
        return a.weight() == b.weight()
                && scope.budget().spendOn(a, left.range()).equals(b);
    }

    private static Value arithmetic(BigDecimal a, Operator operator, BigDecimal b) {
        return switch (operator) {
            case LESS -> Value.of(a.compareTo(b) < 0);
            case LESS_OR_EQUAL -> Value.of(a.compareTo(b) <= 0);
            case GREATER -> Value.of(a.compareTo(b) > 0);
            case GREATER_OR_EQUAL -> Value.of(a.compareTo(b) >= 0);
            case ADD -> Value.of(Arithmetic.add(a, b));
            case SUBTRACT -> Value.of(Arithmetic.add(a, b.negate()));
            case MULTIPLY -> Value.of(Arithmetic.multiply(a, b));
            case DIVIDE -> Value.of(Arithmetic.divide(a, b));
            case MODULO -> Value.of(Arithmetic.modulo(a, b));
            case OR, AND, EQUAL, NOT_EQUAL -> throw new IllegalArgumentException(operator.symbol());
        };
    }

    private static boolean truth(Expression operand, Scope scope) {
        return evaluate(operand, scope, "Invalid operand", Value::asBool);
    }

    private static BigDecimal number(Expression operand, Scope scope) {
        return evaluate(operand, scope, "Invalid operand", Value::asNumber);
    }

    /** The result not taken may fail. If it does not, it has a say in the type: {@code true ? 1 : "a"} is "1". */
    private static Value conditional(Expression.Conditional conditional, Scope scope) {
        boolean truth = condition(conditional.condition(), scope);
        Value taken = evaluate(truth ? conditional.whenTrue() : conditional.whenFalse(), scope);
        Value other = attempt(truth ? conditional.whenFalse() : conditional.whenTrue(), scope)
                .orElse(Value.NULL);
        if (other.isNull() || (taken instanceof Value.Str && other instanceof Value.Str)) return taken;
        Range range = conditional.range();
        List<Value> both =
                List.of(scope.budget().spendOn(taken, range), scope.budget().spendOn(other, range));
        return scope.placing(
                range,
                "Inconsistent results of a conditional",
                () -> Unification.unify(both).getFirst());
    }

    private static Value tuple(Expression.TupleOf tuple, Scope scope) {
        List<Value> elements = new ArrayList<>();
        for (Expression element : tuple.elements()) elements.add(evaluate(element, scope));
        return Sequence.tuple(elements);
    }

    private static Value object(Expression.ObjectOf object, Scope scope) {
        Map<String, Value> attributes = new HashMap<>();
        for (Expression.Item item : object.items()) {
            if (item.key() instanceof Expression.Traversal key && Traversals.isPlainReference(key)) {
                throw new HclException(
                        key.range(),
                        "This key is ambiguous. Quote it if it is text, or put a reference in parentheses.");
            }
            attributes.put(evaluate(item.key(), scope, "Invalid key", Value::asString), evaluate(item.value(), scope));
        }
        return Mapping.object(attributes);
    }

    private static Value interpolation(Expression.Interpolation interpolation, Scope scope) {
        if (Traversals.passesThrough(interpolation.inner(), scope)) {
            String written = interpolation.range().text();
            if (!written.startsWith("${~") && !written.endsWith("~}")) return Value.of(written);
        }
        return evaluate(interpolation.inner(), scope);
    }

    private static void render(Expression part, Scope scope, StringBuilder out) {
        switch (part) {
            case Expression.Template template -> template.parts().forEach(inner -> render(inner, scope, out));
            case Expression.TemplateIf directive ->
                render(
                        condition(directive.condition(), scope) ? directive.whenTrue() : directive.whenFalse(),
                        scope,
                        out);
            case Expression.TemplateFor directive ->
                Loops.each(directive.loop(), null, scope, inner -> render(directive.body(), inner, out));
            default -> {
                String text = evaluate(part, scope, "Invalid value in a string", Value::asString);
                LimitException.checkSize((long) out.length() + text.length());
                out.append(text);
            }
        }
    }
}
