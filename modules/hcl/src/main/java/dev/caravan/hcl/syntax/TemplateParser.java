package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.syntax.Token.Kind;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;

/** Parses one quoted string or heredoc: first into a flat row of pieces, which are trimmed, and then into a tree. */
final class TemplateParser {
    private sealed interface Piece {
        Range range();
    }

    private record Text(String text, Range range) implements Piece {}

    private record Insert(Expression expression, Range range) implements Piece {}

    private record If(Expression condition, Range range) implements Piece {}

    private record For(Expression.Loop loop, Range range) implements Piece {}

    /** {@code else}, {@code endif} or {@code endfor}. */
    private record Stop(String word, Range range) implements Piece {}

    private final Tokens tokens;
    private final ExpressionParser expressions;
    private final List<Piece> pieces = new ArrayList<>();
    private int next;

    TemplateParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    Expression template() {
        Token opener = tokens.next();
        readPieces(opener.kind() == Kind.OPEN_QUOTE);
        if (tokens.text(opener).startsWith("<<-")) removeIndent();
        Range range = tokens.since(opener);
        if (pieces.size() == 1 && pieces.getFirst() instanceof Insert only) {
            return new Expression.Interpolation(only.expression(), only.range());
        }
        Expression.Template template = parts(range);
        if (next < pieces.size()) throw stray((Stop) pieces.get(next));
        if (template.parts().isEmpty()) return new Expression.Literal(Value.of(""), range);
        if (template.parts().size() == 1 && template.parts().getFirst() instanceof Expression.Literal only) {
            return new Expression.Literal(only.value(), range);
        }
        return template;
    }

    private void readPieces(boolean quoted) {
        boolean trimsNext = false;
        while (!tokens.accept(quoted ? Kind.CLOSE_QUOTE : Kind.CLOSE_HEREDOC)) {
            Token token = tokens.next();
            if (token.kind() == Kind.TEXT) {
                Range range = tokens.range(token);
                String text = quoted ? Escapes.quoted(range) : Escapes.heredoc(range);
                pieces.add(new Text(trimsNext ? text.stripLeading() : text, range));
                trimsNext = false;
                continue;
            }
            if (tokens.text(token).endsWith("~") && !pieces.isEmpty() && pieces.getLast() instanceof Text last) {
                pieces.set(pieces.size() - 1, new Text(last.text().stripTrailing(), last.range()));
            }
            pieces.add(token.kind() == Kind.OPEN_INTERPOLATION ? interpolation(token) : directive(token));
            trimsNext = pieces.getLast().range().text().endsWith("~}");
        }
    }

    private Piece interpolation(Token opener) {
        Expression expression = expressions.expression();
        if (tokens.at(Kind.COLON)) {
            throw tokens.error(
                    tokens.peek(),
                    "A colon is not valid here. If this is meant for a shell, write $${ in place of ${.");
        }
        return new Insert(expression, close(opener));
    }

    private Piece directive(Token opener) {
        if (tokens.accept("if")) return new If(expressions.expression(), close(opener));
        if (tokens.accept("for")) return new For(expressions.loop(), close(opener));
        for (String word : List.of("else", "endif", "endfor")) {
            if (tokens.accept(word)) return new Stop(word, close(opener));
        }
        throw tokens.unexpected("if, else, endif, for or endfor (write %%{ for a plain %{)");
    }

    private Range close(Token opener) {
        tokens.expect(Kind.CLOSE_SEQUENCE, "\"}\"");
        return tokens.since(opener);
    }

    /** Takes off each line the indent that all have. Blank lines neither count nor change. */
    private void removeIndent() {
        List<Integer> lineStarts = new ArrayList<>();
        int indent = Integer.MAX_VALUE;
        for (int i = 0; i < pieces.size(); i++) {
            if (i > 0
                    && !(pieces.get(i - 1) instanceof Text before
                            && before.text().endsWith("\n"))) continue;
            if (!(pieces.get(i) instanceof Text(String line, var _))) return;
            if (line.isBlank() && line.endsWith("\n")) continue;
            indent = Math.min(indent, line.length() - line.stripLeading().length());
            lineStarts.add(i);
        }
        for (int i : lineStarts) {
            Text line = (Text) pieces.get(i);
            pieces.set(i, new Text(line.text().substring(indent), line.range()));
        }
    }

    /** The parts up to the next piece that ends a directive. */
    private Expression.Template parts(Range range) {
        List<Expression> parts = new ArrayList<>();
        while (next < pieces.size() && !(pieces.get(next) instanceof Stop)) {
            parts.add(
                    switch (pieces.get(next++)) {
                        case Text first -> text(first);
                        case Insert(Expression inner, Range where) -> new Expression.Interpolation(inner, where);
                        case If start -> tokens.nested(() -> conditional(start));
                        case For start -> tokens.nested(() -> loop(start));
                        case Stop stop -> throw stray(stop);
                    });
        }
        return new Expression.Template(parts, range);
    }

    private Expression text(Text first) {
        StringBuilder joined = new StringBuilder(first.text());
        for (; next < pieces.size() && pieces.get(next) instanceof Text more; next++) joined.append(more.text());
        return new Expression.Literal(
                Value.of(joined.toString()),
                first.range().through(pieces.get(next - 1).range()));
    }

    private Expression conditional(If start) {
        Expression.Template whenTrue = parts(start.range());
        Expression.Template whenFalse =
                accept("else") ? parts(start.range()) : new Expression.Template(List.of(), start.range());
        return new Expression.TemplateIf(start.condition(), whenTrue, whenFalse, end(start, "endif"));
    }

    private Expression loop(For start) {
        return new Expression.TemplateFor(start.loop(), parts(start.range()), end(start, "endfor"));
    }

    private Range end(Piece start, String word) {
        if (!accept(word)) throw new HclException(start.range(), "This directive has no matching %{ " + word + " }.");
        return start.range().through(pieces.get(next - 1).range());
    }

    private boolean accept(String word) {
        boolean found = next < pieces.size()
                && pieces.get(next) instanceof Stop stop
                && stop.word().equals(word);
        if (found) next++;
        return found;
    }

    private static HclException stray(Stop stop) {
        return new HclException(stop.range(), "This %{ " + stop.word() + " } has no directive to belong to.");
    }
}
