package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.syntax.Token.Kind;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses expressions by recursive descent, stopping at the first mistake. */
final class ExpressionParser {
    private final Tokens tokens;

    ExpressionParser(Tokens tokens) {
        this.tokens = tokens;
    }

    Expression expression() {
        Expression condition = binary(1);
        if (!tokens.accept(Kind.QUESTION)) return condition;
        Expression whenTrue = tokens.nested(this::expression);
        tokens.expect(Kind.COLON, "\":\" and the value for when the condition is false");
        Expression whenFalse = tokens.nested(this::expression);
        return new Expression.Conditional(
                condition, whenTrue, whenFalse, condition.range().through(whenFalse.range()));
    }

    private Expression binary(int lowestPrecedence) {
        Expression left = unary();
        while (tokens.at(Kind.OPERATOR)) {
            Operator operator = Operator.of(tokens.text(tokens.peek()));
            if (operator.precedence() < lowestPrecedence) break;
            tokens.next();
            Expression right = binary(operator.precedence() + 1);
            left = new Expression.Binary(left, operator, right, left.range().through(right.range()));
        }
        return left;
    }

    private Expression unary() {
        Token first = tokens.peek();
        if (tokens.accept("-")) return new Expression.Negation(tokens.nested(this::unary), tokens.since(first));
        if (tokens.accept(Kind.BANG)) return new Expression.Not(tokens.nested(this::unary), tokens.since(first));
        Expression subject = term();
        List<Expression.Step> steps = steps();
        if (steps.isEmpty()) return subject;
        return new Expression.Traversal(
                subject, steps, subject.range().through(steps.getLast().range()));
    }

    private List<Expression.Step> steps() {
        List<Expression.Step> steps = new ArrayList<>(0);
        while (tokens.at(Kind.DOT) || tokens.at(Kind.OPEN_BRACKET)) {
            Token first = tokens.next();
            steps.add(first.kind() == Kind.DOT ? afterDot(first) : afterBracket(first));
        }
        return steps;
    }

    private Expression.Step afterDot(Token dot) {
        if (!tokens.accept("*")) return member(dot);
        // The older splat reaches only as far as the dots that follow it.
        List<Expression.Step> each = new ArrayList<>();
        while (tokens.at(Kind.DOT)) each.add(member(tokens.next()));
        return new Expression.Splat(each, tokens.since(dot));
    }

    private Expression.Step member(Token dot) {
        if (tokens.at(Kind.NUMBER)) return new Expression.Index(number(tokens.next()), tokens.since(dot));
        String name = tokens.name(tokens.expect(Kind.IDENTIFIER, "a name after the dot"));
        return new Expression.Member(name, tokens.since(dot));
    }

    private Expression.Step afterBracket(Token bracket) {
        if (tokens.accept("*")) {
            tokens.expect(Kind.CLOSE_BRACKET, "\"]\"");
            return new Expression.Splat(tokens.nested(this::steps), tokens.since(bracket));
        }
        return new Expression.Index(enclosed(Kind.CLOSE_BRACKET, "\"]\""), tokens.since(bracket));
    }

    private Expression enclosed(Kind closer, String wanted) {
        return tokens.nested(true, () -> {
            Expression inner = expression();
            tokens.expect(closer, wanted);
            return inner;
        });
    }

    private Expression term() {
        Token first = tokens.peek();
        return switch (first.kind()) {
            case NUMBER -> number(tokens.next());
            case IDENTIFIER -> word(tokens.next());
            case OPEN_QUOTE, OPEN_HEREDOC -> tokens.nested(true, () -> new TemplateParser(tokens, this).template());
            case OPEN_BRACKET -> tokens.nested(true, this::tuple);
            case OPEN_BRACE -> tokens.nested(false, this::object);
            case OPEN_PAREN -> {
                tokens.next();
                yield new Expression.Parenthesized(enclosed(Kind.CLOSE_PAREN, "\")\""), tokens.since(first));
            }
            default -> throw tokens.unexpected("a value");
        };
    }

    private Expression number(Token token) {
        return number(tokens.range(token));
    }

    static Expression number(Range range) {
        try {
            return new Expression.Literal(Value.of(Value.of(range.text()).asNumber()), range);
        } catch (ValueException e) {
            throw new HclException(
                    range, "This number has more than the limit of " + Limits.NUMBER_DIGITS + " digits.");
        }
    }

    private Expression word(Token word) {
        String name = tokens.name(word);
        Range range = tokens.range(word);
        if (tokens.accept(Kind.OPEN_PAREN)) return tokens.nested(true, () -> call(word));
        return switch (name) {
            case "true" -> new Expression.Literal(Value.of(true), range);
            case "false" -> new Expression.Literal(Value.of(false), range);
            case "null" -> new Expression.Literal(Value.NULL, range);
            default -> new Expression.Variable(name, range);
        };
    }

    private Expression call(Token name) {
        List<Expression> arguments = separated(Kind.CLOSE_PAREN);
        boolean spread = !arguments.isEmpty() && tokens.accept(Kind.ELLIPSIS);
        tokens.expect(Kind.CLOSE_PAREN, spread ? "\")\"" : "a comma or \")\"");
        return new Expression.Call(tokens.name(name), tokens.range(name), arguments, spread, tokens.since(name));
    }

    private List<Expression> separated(Kind closer) {
        List<Expression> items = new ArrayList<>();
        while (!tokens.at(closer)) {
            items.add(expression());
            if (!tokens.accept(Kind.COMMA)) break;
        }
        return items;
    }

    private Expression tuple() {
        Token opener = tokens.next();
        if (tokens.accept("for")) {
            Expression.Loop loop = loop();
            tokens.expect(Kind.COLON, "\":\" after the collection");
            Expression element = expression();
            return new Expression.TupleFor(loop, element, filter(Kind.CLOSE_BRACKET), tokens.since(opener));
        }
        List<Expression> elements = separated(Kind.CLOSE_BRACKET);
        tokens.expect(Kind.CLOSE_BRACKET, "a comma or \"]\"");
        return new Expression.TupleOf(elements, tokens.since(opener));
    }

    private Expression object() {
        Token opener = tokens.next();
        tokens.skipNewlines();
        if (tokens.accept("for")) return tokens.nested(true, () -> objectFor(opener));
        List<Expression.Item> items = new ArrayList<>();
        while (!tokens.accept(Kind.CLOSE_BRACE)) {
            if (tokens.at(Kind.END)) throw tokens.error(opener, "This object has no closing brace.");
            Expression key = key();
            if (!tokens.accept(Kind.COLON)) tokens.expect(Kind.ASSIGN, "\"=\" after the key");
            items.add(new Expression.Item(key, expression()));
            if (!tokens.at(Kind.CLOSE_BRACE) && !tokens.accept(Kind.COMMA)) {
                tokens.expect(Kind.NEWLINE, "a comma, a new line or \"}\"");
            }
            tokens.skipNewlines();
        }
        return new Expression.ObjectOf(items, tokens.since(opener));
    }

    /** A bare word as a key stands for itself. */
    private Expression key() {
        boolean word = tokens.at(Kind.IDENTIFIER);
        Expression key = expression();
        if (word && (key instanceof Expression.Variable || key instanceof Expression.Literal)) {
            return new Expression.Literal(Value.of(key.range().text()), key.range());
        }
        return key;
    }

    private Expression objectFor(Token opener) {
        Expression.Loop loop = loop();
        tokens.expect(Kind.COLON, "\":\" after the collection");
        Expression key = expression();
        tokens.expect(Kind.ARROW, "\"=>\" between the key and the value");
        Expression.Item item = new Expression.Item(key, expression());
        boolean grouped = tokens.accept(Kind.ELLIPSIS);
        return new Expression.ObjectFor(loop, item, grouped, filter(Kind.CLOSE_BRACE), tokens.since(opener));
    }

    /** What follows the word {@code for}, up to the end of the collection. */
    Expression.Loop loop() {
        String first = tokens.name(tokens.expect(Kind.IDENTIFIER, "a variable's name after \"for\""));
        String second = tokens.accept(Kind.COMMA) ? tokens.name(tokens.expect(Kind.IDENTIFIER, "a second name")) : null;
        if (!tokens.accept("in")) throw tokens.unexpected("\"in\"");
        return second == null
                ? new Expression.Loop(null, first, expression())
                : new Expression.Loop(first, second, expression());
    }

    private @Nullable Expression filter(Kind closer) {
        Expression filter = tokens.accept("if") ? expression() : null;
        tokens.expect(closer, "the end of the \"for\" expression");
        return filter;
    }
}
