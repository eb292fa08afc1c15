package dev.caravan.hcl.function;

import dev.caravan.hcl.value.Value;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A function that expressions can call.
 *
 * @param onlySelects whether it picks something out of its arguments without reading them whole, and so is cheap
 * @param extraSteps what a call costs beyond the sizes of its arguments and result
 */
public record Builtin(
        int minArguments, int maxArguments, boolean onlySelects, long extraSteps, Function<List<Value>, Value> body) {
    /** Throws {@link ValueException} if the arguments do not suit. */
    public Value call(List<Value> arguments) {
        return body.apply(arguments);
    }

    static Builtin of(UnaryOperator<Value> body) {
        return between(1, 1, arguments -> body.apply(arguments.getFirst()));
    }

    static Builtin of(BinaryOperator<Value> body) {
        return between(2, 2, arguments -> body.apply(arguments.getFirst(), arguments.getLast()));
    }

    static Builtin of(Ternary body) {
        return between(3, 3, arguments -> body.apply(arguments.get(0), arguments.get(1), arguments.get(2)));
    }

    static Builtin ofText(UnaryOperator<String> body) {
        return of(text -> Value.of(body.apply(text.asString())));
    }

    static Builtin ofTexts(BinaryOperator<String> body) {
        return of((a, b) -> Value.of(body.apply(a.asString(), b.asString())));
    }

    static Builtin atLeast(int min, Function<List<Value>, Value> body) {
        return between(min, Integer.MAX_VALUE, body);
    }

    static Builtin between(int min, int max, Function<List<Value>, Value> body) {
        return new Builtin(min, max, false, 0, body);
    }

    Builtin selecting() {
        return new Builtin(minArguments, maxArguments, true, extraSteps, body);
    }

    Builtin costing(long steps) {
        return new Builtin(minArguments, maxArguments, onlySelects, steps, body);
    }

    @FunctionalInterface
    interface Ternary {
        Value apply(Value first, Value second, Value third);
    }
}
