package dev.caravan.hcl.eval;

import dev.caravan.hcl.function.Builtin;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.source.Spelling;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.value.Type;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Evaluates function calls, and the three forms that look like calls but take their arguments unevaluated. */
final class Calls {
    /** Reading an argument is this much cheaper than building a result of its size. */
    private static final int READ_DISCOUNT = 16;

    private Calls() {}

    static Value call(Expression.Call call, Scope scope) {
        return switch (call.name()) {
            case "try" -> firstSuccess(call, scope);
            case "can" ->
                Value.of(Evaluator.attempt(exactly(1, call).getFirst(), scope).isPresent());
            case "convert" -> {
                Type type = TypeExpressions.parse(exactly(2, call).getLast());
                Value converted =
                        Evaluator.evaluate(call.arguments().getFirst(), scope, "Cannot convert", type::convert);
                yield scope.budget().spendOn(converted, call.range());
            }
            default -> apply(call, scope);
        };
    }

    private static Value apply(Expression.Call call, Scope scope) {
        Builtin function = scope.functions().find(call.name()).orElseThrow(() -> unknown(call, scope));
        List<Value> arguments = arguments(call, scope);
        requireCount(call, arguments.size(), function.minArguments(), function.maxArguments());
        for (Value argument : arguments) {
            long read = function.onlySelects() ? 0 : argument.weight() / Limits.ELEMENT_BYTES / READ_DISCOUNT;
            scope.budget().spend(1 + read, call.range());
        }
        scope.budget().spend(function.extraSteps(), call.range());
        Value result =
                scope.placing(call.range(), "The call to " + call.name() + " failed", () -> function.call(arguments));
        return function.onlySelects() ? result : scope.budget().spendOn(result, call.range());
    }

    private static List<Value> arguments(Expression.Call call, Scope scope) {
        List<Value> values = new ArrayList<>();
        for (Expression argument : call.arguments()) values.add(Evaluator.evaluate(argument, scope));
        if (call.spread()) {
            Value last = values.removeLast();
            values.addAll(scope.placing(call.arguments().getLast().range(), "Cannot spread this", last::asList));
        }
        return values;
    }

    private static Value firstSuccess(Expression.Call call, Scope scope) {
        List<Expression> choices = call.arguments();
        requireCount(call, choices.size(), 1, Integer.MAX_VALUE);
        for (Expression choice : choices.subList(0, choices.size() - 1)) {
            Optional<Value> value = Evaluator.attempt(choice, scope);
            if (value.isPresent()) return value.get();
        }
        return Evaluator.evaluate(choices.getLast(), scope);
    }

    private static List<Expression> exactly(int count, Expression.Call call) {
        requireCount(call, call.arguments().size(), count, count);
        return call.arguments();
    }

    private static void requireCount(Expression.Call call, int given, int min, int max) {
        if (given >= min && given <= max) return;
        int bound = given < min ? min : max;
        String qualifier = given < min ? "at least " : "at most ";
        throw new HclException(
                call.range(),
                call.name() + " takes " + (min == max ? "" : qualifier) + bound
                        + (bound == 1 ? " argument" : " arguments") + ", not " + given + ".");
    }

    private static HclException unknown(Expression.Call call, Scope scope) {
        List<String> known = new ArrayList<>(scope.functions().names());
        known.addAll(List.of("try", "can", "convert"));
        return new HclException(
                call.nameRange(),
                "There is no function named \"" + call.name() + "\"." + Spelling.didYouMean(call.name(), known));
    }
}
