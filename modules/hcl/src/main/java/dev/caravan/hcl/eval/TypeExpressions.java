package dev.caravan.hcl.eval;

import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Spelling;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.value.Type;
import dev.caravan.hcl.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a type that is written as an expression, such as {@code map(object({ port = optional(number, 80) }))}. */
public final class TypeExpressions {
    private static final List<String> CONSTRUCTORS = List.of("list", "set", "map", "tuple", "object");

    private TypeExpressions() {}

    /** Throws {@link HclException} if the expression is not a type. */
    public static Type parse(Expression expression) {
        return switch (expression) {
            case Expression.Parenthesized parenthesized -> parse(parenthesized.inner());
            case Expression.Variable word -> keyword(word);
            case Expression.Call call -> constructed(call);
            default ->
                throw new HclException(
                        expression.range(), "A type is required here, without quotes, such as string or list(number).");
        };
    }

    private static Type keyword(Expression.Variable word) {
        List<String> keywords =
                Stream.of(Type.Simple.values()).map(Type.Simple::toString).toList();
        if (keywords.contains(word.name()))
            return Type.Simple.valueOf(word.name().toUpperCase(Locale.ROOT));
        if (CONSTRUCTORS.contains(word.name())) throw needsArgument(word.name(), word.range());
        throw unknown(word.name(), word.range(), keywords);
    }

    private static Type constructed(Expression.Call call) {
        if (call.name().equals("optional")) {
            throw new HclException(call.range(), "Only an attribute of an object type can be optional.");
        }
        if (!CONSTRUCTORS.contains(call.name())) throw unknown(call.name(), call.nameRange(), CONSTRUCTORS);
        if (call.arguments().size() != 1) throw needsArgument(call.name(), call.range());
        Expression argument = call.arguments().getFirst();
        return switch (call.name()) {
            case "list" -> new Type.ListOf(parse(argument));
            case "set" -> new Type.SetOf(parse(argument));
            case "map" -> new Type.MapOf(parse(argument));
            case String name
            when name.equals("tuple") && argument instanceof Expression.TupleOf tuple ->
                new Type.TupleOf(
                        tuple.elements().stream().map(TypeExpressions::parse).toList());
            case String name
            when name.equals("object") && argument instanceof Expression.ObjectOf object -> object(object);
            default -> throw needsArgument(call.name(), argument.range());
        };
    }

    private static Type object(Expression.ObjectOf object) {
        SortedMap<String, Type> attributes = new TreeMap<>();
        Map<String, Value> defaults = new TreeMap<>();
        for (Expression.Item item : object.items()) {
            if (!(item.key() instanceof Expression.Literal(Value.Str(String name), var _))) {
                throw new HclException(item.key().range(), "The name of an attribute is required here.");
            }
            if (item.value() instanceof Expression.Call call && call.name().equals("optional")) {
                if (call.arguments().isEmpty() || call.arguments().size() > 2) {
                    throw new HclException(call.range(), "optional takes a type, and perhaps a default.");
                }
                Type type = parse(call.arguments().getFirst());
                attributes.put(name, type);
                defaults.put(
                        name,
                        call.arguments().size() == 1
                                ? Value.NULL
                                : constant(call.arguments().getLast(), type));
            } else {
                attributes.put(name, parse(item.value()));
            }
        }
        return new Type.ObjectOf(attributes, defaults);
    }

    /** Defaults are data. With nothing to call or loop over, they need no share of the caller's limits. */
    private static Value constant(Expression expression, Type type) {
        requireData(expression);
        return Scope.root(FileAccess.refused("a type cannot read files")).evaluate(expression, type::convert);
    }

    private static void requireData(Expression expression) {
        switch (expression) {
            case Expression.Literal _ -> {}
            case Expression.Negation negation -> requireData(negation.operand());
            case Expression.TupleOf tuple -> tuple.elements().forEach(TypeExpressions::requireData);
            case Expression.ObjectOf object ->
                object.items().forEach(item -> {
                    requireData(item.key());
                    requireData(item.value());
                });
            default -> throw new HclException(expression.range(), "The default of an attribute must be a constant.");
        }
    }

    private static HclException needsArgument(String constructor, Range range) {
        String example = switch (constructor) {
            case "tuple" -> "[string, number]";
            case "object" -> "{ name = string }";
            default -> "string";
        };
        return new HclException(range, "This type takes one argument, as in " + constructor + "(" + example + ").");
    }

    private static HclException unknown(String name, Range range, List<String> known) {
        return new HclException(range, "There is no type named \"" + name + "\"." + Spelling.didYouMean(name, known));
    }
}
