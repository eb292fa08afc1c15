package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Diagnostic;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Token.Kind;
import dev.caravan.hcl.value.Texts;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The parsers' cursor. It hides comments, and line ends too where brackets make them meaningless. */
final class Tokens {
    private final Source source;
    private final List<Token> tokens;
    private int position;
    private boolean skipsNewlines;
    private int depth;

    Tokens(Source source, List<Token> scanned) {
        this.source = source;
        this.tokens = scanned;
        tokens.removeIf(token -> token.kind() == Kind.LINE_COMMENT || token.kind() == Kind.BLOCK_COMMENT);
    }

    Token peek() {
        while (skipsNewlines && tokens.get(position).kind() == Kind.NEWLINE) position++;
        return tokens.get(position);
    }

    Token next() {
        Token token = peek();
        if (token.kind() != Kind.END) position++;
        return token;
    }

    boolean at(Kind kind) {
        return peek().kind() == kind;
    }

    boolean at(String word) {
        Token token = peek();
        return token.kind() != Kind.TEXT
                && token.end() - token.start() == word.length()
                && source.text().startsWith(word, token.start());
    }

    boolean accept(Kind kind) {
        boolean found = at(kind);
        if (found) next();
        return found;
    }

    boolean accept(String word) {
        boolean found = at(word);
        if (found) next();
        return found;
    }

    Token expect(Kind kind, String wanted) {
        if (!at(kind)) throw unexpected(wanted);
        return next();
    }

    void skipNewlines() {
        while (at(Kind.NEWLINE)) next();
    }

    int position() {
        return position;
    }

    void rewind(int earlier) {
        position = earlier;
    }

    /** Parses one level deeper, where line ends count or do not. */
    <T> T nested(boolean skipNewlines, Supplier<T> parser) {
        if (depth >= Limits.NESTING) {
            throw error(peek(), "This is nested deeper than the limit of " + Limits.NESTING + " levels.");
        }
        boolean before = skipsNewlines;
        skipsNewlines = skipNewlines;
        depth++;
        try {
            return parser.get();
        } finally {
            depth--;
            skipsNewlines = before;
        }
    }

    <T> T nested(Supplier<T> parser) {
        return nested(skipsNewlines, parser);
    }

    String text(Token token) {
        return source.text().substring(token.start(), token.end());
    }

    String name(Token identifier) {
        return Texts.normalize(text(identifier));
    }

    Range range(Token token) {
        return source.range(token.start(), token.end());
    }

    /** From a token to the last one taken. */
    Range since(Token first) {
        return source.range(
                first.start(), Math.max(first.start(), tokens.get(position - 1).end()));
    }

    HclException error(Token token, String message) {
        return new HclException(range(token), message);
    }

    HclException unexpected(String wanted) {
        Token token = peek();
        if (token.kind() == Kind.INVALID) return invalid(token);
        String found = switch (token.kind()) {
            case END -> "the end of the file";
            case NEWLINE -> "the end of the line";
            case OPEN_QUOTE, OPEN_HEREDOC -> "a string";
            default -> "\"" + text(token) + "\"";
        };
        return error(token, "Expected " + wanted + ", but found " + found + ".");
    }

    private HclException invalid(Token token) {
        Optional<Diagnostic> undecodable = source.undecodable(token.start(), token.end());
        if (undecodable.isPresent()) return new HclException(List.of(undecodable.get()));
        int c = source.text().codePointAt(token.start());
        String advice = switch (c) {
            case '\'', '`', '‘', '’', '“', '”' -> " Strings take straight double quotes.";
            case ';' -> " Put each argument on a line of its own.";
            case '$' -> " Outside a string, write a reference without ${ }.";
            case '\r' -> " Lines must end in LF or CR LF.";
            default -> Character.isSpaceChar(c) ? " Replace it with a plain space." : "";
        };
        String shown = c > ' ' && c < 0x7F ? Character.toString(c) : "U+%04X".formatted(c);
        return error(token, "The character " + shown + " is not valid here." + advice);
    }
}
