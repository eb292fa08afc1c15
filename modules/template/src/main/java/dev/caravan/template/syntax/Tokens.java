package dev.caravan.template.syntax;

import dev.caravan.template.syntax.Token.Kind;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.TemplateException;
import java.util.List;
import java.util.function.Supplier;

/** The parsers' cursor. */
final class Tokens {
    private final String name;
    private final List<Token> tokens;
    private int position;
    private int depth;

    Tokens(String name, List<Token> tokens) {
        this.name = name;
        this.tokens = tokens;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(position + ahead, tokens.size() - 1));
    }

    Token next() {
        Token token = peek();
        position++;
        return token;
    }

    boolean at(Kind kind) {
        return peek().kind() == kind;
    }

    boolean accept(String wordOrSign) {
        boolean found = peek().is(wordOrSign);
        if (found) position++;
        return found;
    }

    Token expect(Kind kind, String wanted) {
        if (!at(kind)) throw unexpected(wanted);
        return next();
    }

    <T> T nested(Supplier<T> parser) {
        if (++depth > Limits.NESTING)
            throw error(peek(), "this is nested over the limit of " + Limits.NESTING + " levels");
        T result = parser.get();
        depth--;
        return result;
    }

    TemplateException unexpected(String wanted) {
        return error(peek(), "expected " + wanted + ", but found \"" + peek().text() + "\"");
    }

    TemplateException error(Token token, String cause) {
        return token.place().failure(name, cause);
    }
}
