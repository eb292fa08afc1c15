package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Diagnostic;
import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Token.Kind;
import dev.caravan.hcl.value.Texts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Parses HCL2. Each method throws an {@link HclException} that holds every syntax error it could find. */
public final class Parser {
    private final Diagnostics diagnostics = new Diagnostics();
    private final Tokens tokens;
    private final ExpressionParser expressions;

    private Parser(Source source, BiFunction<Source, Diagnostics, List<Token>> lexer) {
        this.tokens = new Tokens(source, lexer.apply(source, diagnostics));
        this.expressions = new ExpressionParser(tokens);
    }

    /** Parses a file in the native syntax. */
    public static Body parse(Source source) {
        Parser parser = new Parser(source, Lexer::scan);
        Body body = parser.body(null);
        parser.diagnostics.throwIfAny();
        return body;
    }

    /** Parses a file of attributes, such as a variable file: as JSON if it starts with a brace. */
    public static Body parseNativeOrJson(Source source) {
        return JsonSyntax.looksLikeJson(source) ? JsonSyntax.parseAttributes(source) : parse(source);
    }

    /** Parses a source that is one expression, such as a value given on the command line. */
    public static Expression parseExpression(Source source) {
        return new Parser(source, Lexer::scan).wholeExpression();
    }

    /** Parses a source that is the inside of a string. A backslash is plain text there, as in a heredoc. */
    static Expression parseTemplate(Source source) {
        return new Parser(source, Lexer::scanTemplate).wholeExpression();
    }

    private Expression wholeExpression() {
        Optional<Expression> expression = diagnostics.attempt(() -> tokens.nested(true, () -> {
            Expression whole = expressions.expression();
            tokens.expect(Kind.END, "the end of the expression");
            return whole;
        }));
        diagnostics.throwIfAny();
        return expression.orElseThrow();
    }

    /** The items up to the brace that matches the opener, or with none, up to the end of the file. */
    private Body body(@Nullable Token opener) {
        Token first = opener == null ? tokens.peek() : opener;
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        List<Block> blocks = new ArrayList<>();
        while (true) {
            tokens.skipNewlines();
            if (opener != null && tokens.accept(Kind.CLOSE_BRACE)) break;
            if (tokens.at(Kind.END)) {
                // After another mistake, the missing brace is more likely a consequence.
                if (opener != null && diagnostics.isEmpty()) {
                    diagnostics.error(tokens.range(opener), "This block has no closing brace.");
                }
                break;
            }
            int start = tokens.position();
            try {
                item(attributes, blocks);
            } catch (HclException e) {
                diagnostics.addAll(e);
                skipItem(start);
            }
        }
        Range range = tokens.position() == 0 ? tokens.range(first) : tokens.since(first);
        return new Body(List.copyOf(attributes.values()), List.copyOf(blocks), range);
    }

    private void item(Map<String, Attribute> attributes, List<Block> blocks) {
        Token name = itemName();
        if (tokens.accept(Kind.ASSIGN)) {
            Attribute attribute = attribute(name);
            Attribute earlier = attributes.putIfAbsent(attribute.name(), attribute);
            if (earlier != null) diagnostics.add(redefined(attribute, earlier));
        } else {
            blocks.add(block(name));
        }
        if (tokens.at(Kind.COMMA)) {
            throw tokens.error(tokens.peek(), "Arguments are not separated by commas. Put each on a line of its own.");
        }
        if (!tokens.at(Kind.END)) tokens.expect(Kind.NEWLINE, "a new line");
    }

    static Diagnostic redefined(Attribute attribute, Attribute earlier) {
        return new Diagnostic(
                attribute.nameRange(),
                "The argument \"" + attribute.name() + "\" is already set on line "
                        + earlier.nameRange().line() + ".");
    }

    private Token itemName() {
        if (!tokens.at(Kind.OPEN_QUOTE)) return tokens.expect(Kind.IDENTIFIER, "an argument or a block");
        throw tokens.error(
                tokens.peek(),
                "An argument's name must not be quoted. For keys that need quotes, assign an object in place of the"
                        + " block: name = { \"a.b\" = 1 }.");
    }

    private Attribute attribute(Token name) {
        return new Attribute(tokens.name(name), tokens.range(name), expressions.expression());
    }

    private Block block(Token type) {
        List<Block.Label> labels = new ArrayList<>();
        while (tokens.at(Kind.IDENTIFIER) || tokens.at(Kind.OPEN_QUOTE)) labels.add(label());
        Token opener =
                tokens.expect(Kind.OPEN_BRACE, labels.isEmpty() ? "\"=\" or a block" : "\"{\" to open the block");
        boolean oneLine = !tokens.at(Kind.NEWLINE) && !tokens.at(Kind.END) && !tokens.at(Kind.CLOSE_BRACE);
        Body body = tokens.nested(() -> oneLine ? oneLineBody(opener) : body(opener));
        return new Block(tokens.name(type), tokens.range(type), List.copyOf(labels), body);
    }

    private Block.Label label() {
        Token first = tokens.next();
        if (first.kind() == Kind.IDENTIFIER) return new Block.Label(tokens.name(first), tokens.range(first));
        String text = tokens.at(Kind.TEXT) ? Escapes.quoted(tokens.range(tokens.next())) : "";
        if (!tokens.accept(Kind.CLOSE_QUOTE)) {
            throw tokens.error(
                    tokens.peek(), "A block's label must be plain text. To compute one, use a dynamic block.");
        }
        return new Block.Label(Texts.normalize(text), tokens.since(first));
    }

    private Body oneLineBody(Token opener) {
        Token name = itemName();
        if (tokens.next().kind() != Kind.ASSIGN) {
            throw new HclException(tokens.since(name), "A block on one line may hold one argument, and no block.");
        }
        Attribute attribute = attribute(name);
        if (tokens.at(Kind.COMMA) || tokens.at(Kind.NEWLINE)) {
            throw tokens.error(
                    tokens.peek(),
                    "A block that starts on the line of its brace must end there, after one argument. For more, put"
                            + " each on a line of its own.");
        }
        tokens.expect(Kind.CLOSE_BRACE, "\"}\"");
        return new Body(List.of(attribute), List.of(), tokens.since(opener));
    }

    /** Moves past a broken item, to where the next one probably starts. Braces are trusted over other brackets. */
    private void skipItem(int start) {
        tokens.rewind(start);
        Deque<Kind> open = new ArrayDeque<>();
        int braces = 0;
        do {
            Kind kind = tokens.next().kind();
            if (kind.nesting() > 0) open.push(kind);
            if (kind == Kind.OPEN_BRACE) {
                braces++;
            } else if (kind == Kind.CLOSE_BRACE && braces > 0) {
                braces--;
                while (open.peek() != Kind.OPEN_BRACE) open.pop();
                open.pop();
            } else if (kind.nesting() < 0 && open.peek() != Kind.OPEN_BRACE) {
                open.poll();
            }
        } while (!tokens.at(Kind.END)
                && !(tokens.at(Kind.NEWLINE) && open.isEmpty())
                && !(tokens.at(Kind.CLOSE_BRACE) && braces == 0));
    }
}
