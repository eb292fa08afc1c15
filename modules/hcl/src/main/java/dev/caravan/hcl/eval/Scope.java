package dev.caravan.hcl.eval;

import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.function.Functions;
import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.syntax.Attribute;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The variables and functions that an expression sees. Deriving a scope leaves the original as it was, but all that
 * derive from one root share its limits, and so belong to one thread. Evaluation throws {@link HclException}.
 */
public final class Scope {
    private record Binding(
            String name, Value value, @Nullable Binding outer) {}

    private final Functions functions;
    private final Budget budget;
    private final Predicate<String> passesThrough;
    private final @Nullable Binding innermost;
    private final @Nullable Definitions pending;

    private Scope(
            Functions functions,
            Budget budget,
            Predicate<String> passesThrough,
            @Nullable Binding innermost,
            @Nullable Definitions pending) {
        this.functions = functions;
        this.budget = budget;
        this.passesThrough = passesThrough;
        this.innermost = innermost;
        this.pending = pending;
    }

    /** A scope with every function and no variables. */
    public static Scope root(FileAccess files) {
        return new Scope(new Functions(files), new Budget(), _ -> false, null, null);
    }

    public Scope with(String name, Value value) {
        return new Scope(functions, budget, passesThrough, new Binding(name, value, innermost), pending);
    }

    /**
     * Lets a reference to an undefined variable whose name passes the test stand for its own text, for something later
     * to fill in: {@code meta["a.b"]} evaluates to the string <code>${meta["a.b"]}</code>.
     */
    public Scope passingThrough(Predicate<String> undefinedName) {
        return new Scope(functions, budget, undefinedName, innermost, pending);
    }

    /**
     * Defines an object, such as {@code local}, from attributes that may refer to each other through it in any order.
     * Failures and cycles are reported, and a later use of such an attribute fails with the same diagnostic.
     */
    public Scope define(String name, List<Attribute> attributes, Diagnostics diagnostics) {
        Definitions definitions = new Definitions(name, attributes, pending);
        Scope inner = new Scope(functions, budget, passesThrough, innermost, definitions);
        definitions.evaluateAll(inner, diagnostics);
        return inner;
    }

    public Value evaluate(Expression expression) {
        return budget.spendOn(Evaluator.evaluate(expression, this), expression.range());
    }

    /** Evaluates and then converts, as with {@code Value::asInt} or {@code type::convert}, placing any refusal. */
    public <T> T evaluate(Expression expression, Function<Value, T> conversion) {
        Value value = evaluate(expression);
        return placing(expression.range(), "Unsuitable value", () -> conversion.apply(value));
    }

    /** Runs an operation on values, and gives its refusal a place in the source. */
    <T> T placing(Range range, String what, Supplier<T> operation) {
        try {
            return operation.get();
        } catch (ValueException e) {
            throw placed(range, what, e);
        }
    }

    HclException placed(Range range, String what, ValueException refusal) {
        String message = what + ": " + refusal.reason() + (refusal.reason().endsWith("?") ? "" : ".");
        return refusal instanceof LimitException ? budget.exceed(range, message) : new HclException(range, message);
    }

    @Nullable
    Value variable(String name) {
        for (Binding binding = innermost; binding != null; binding = binding.outer) {
            if (binding.name.equals(name)) return binding.value;
        }
        return null;
    }

    @Nullable
    Definitions definitions(String name) {
        return pending == null ? null : pending.named(name);
    }

    boolean passesThrough(String name) {
        return variable(name) == null && definitions(name) == null && passesThrough.test(name);
    }

    List<String> names() {
        List<String> names = new ArrayList<>();
        for (Binding binding = innermost; binding != null; binding = binding.outer) names.add(binding.name);
        return names;
    }

    Functions functions() {
        return functions;
    }

    Budget budget() {
        return budget;
    }
}
