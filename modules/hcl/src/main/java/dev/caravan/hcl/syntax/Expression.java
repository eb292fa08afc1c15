package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. */
public sealed interface Expression {
    Range range();

    /** A number, bool, null, or a string with nothing to fill in. */
    record Literal(Value value, Range range) implements Expression {}

    record Variable(String name, Range range) implements Expression {}

    /** An expression followed by attribute accesses, indexes and splats. */
    record Traversal(Expression subject, List<Step> steps, Range range) implements Expression {}

    /** A function call. With {@code ...}, the last argument is spread. */
    record Call(String name, Range nameRange, List<Expression> arguments, boolean spread, Range range)
            implements Expression {}

    record Not(Expression operand, Range range) implements Expression {}

    record Negation(Expression operand, Range range) implements Expression {}

    record Binary(Expression left, Operator operator, Expression right, Range range) implements Expression {}

    record Conditional(Expression condition, Expression whenTrue, Expression whenFalse, Range range)
            implements Expression {}

    record Parenthesized(Expression inner, Range range) implements Expression {}

    record TupleOf(List<Expression> elements, Range range) implements Expression {}

    record ObjectOf(List<Item> items, Range range) implements Expression {}

    record TupleFor(Loop loop, Expression element, @Nullable Expression filter, Range range) implements Expression {}

    /** With {@code ...}, values of the same key are grouped. */
    record ObjectFor(
            Loop loop, Item item, boolean grouped, @Nullable Expression filter, Range range) implements Expression {}

    /** A quoted string, a heredoc, or one arm of a directive. Its parts are joined as text. */
    record Template(List<Expression> parts, Range range) implements Expression {}

    /** {@code ${inner}}. A string that holds nothing else is just this, and keeps the value's type. */
    record Interpolation(Expression inner, Range range) implements Expression {}

    record TemplateIf(Expression condition, Template whenTrue, Template whenFalse, Range range) implements Expression {}

    record TemplateFor(Loop loop, Template body, Range range) implements Expression {}

    record Item(Expression key, Expression value) {}

    /** {@code for key, value in collection}. */
    record Loop(@Nullable String keyName, String valueName, Expression collection) {}

    sealed interface Step {
        Range range();
    }

    record Member(String name, Range range) implements Step {}

    record Index(Expression key, Range range) implements Step {}

    /** Applies its steps to each element. */
    record Splat(List<Step> each, Range range) implements Step {}
}
