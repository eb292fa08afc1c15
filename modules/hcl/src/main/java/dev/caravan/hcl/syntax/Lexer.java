package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Splits native syntax into tokens. Only spaces and tabs between tokens are left out. */
final class Lexer {
    /** What the text at hand is inside of. */
    private enum Mode {
        BRACES,
        SEQUENCE,
        QUOTED,
        HEREDOC,
        TEMPLATE
    }

    private record Frame(Mode mode, Token opener, String marker) {}

    private final Source source;
    private final String text;
    private final Diagnostics diagnostics;
    private final List<Token> tokens = new ArrayList<>();
    private final Deque<Frame> frames = new ArrayDeque<>();
    private int at;

    private Lexer(Source source, Diagnostics diagnostics) {
        this.source = source;
        this.text = source.text();
        this.diagnostics = diagnostics;
    }

    static List<Token> scan(Source source, Diagnostics diagnostics) {
        return new Lexer(source, diagnostics).scan();
    }

    /** Scans a text that is all template, as a heredoc with no markers. */
    static List<Token> scanTemplate(Source source, Diagnostics diagnostics) {
        Lexer lexer = new Lexer(source, diagnostics);
        lexer.open(Mode.TEMPLATE, Kind.OPEN_HEREDOC, 0);
        return lexer.scan();
    }

    private List<Token> scan() {
        while (at < text.length()) {
            Frame frame = frames.peek();
            if (frame != null && frame.mode == Mode.QUOTED) quoted(frame);
            else if (frame != null && frame.mode == Mode.HEREDOC) heredoc(frame);
            else if (frame != null && frame.mode == Mode.TEMPLATE) templatePiece();
            else code();
        }
        for (Frame frame : frames) {
            if (frame.mode == Mode.QUOTED) throw fatal(frame.opener, "This string has no closing quote.");
            if (frame.mode == Mode.TEMPLATE) emit(Kind.CLOSE_HEREDOC, 0);
            if (frame.mode == Mode.HEREDOC) {
                throw fatal(frame.opener, "This heredoc never ends. Put " + frame.marker + " on a line of its own.");
            }
        }
        emit(Kind.END, 0);
        return tokens;
    }

    private void code() {
        int c = text.codePointAt(at);
        if (c == ' ' || c == '\t') at++;
        else if (newlineAt(at) > 0) emit(Kind.NEWLINE, newlineAt(at));
        else if (c == '#' || text.startsWith("//", at)) emit(Kind.LINE_COMMENT, endOfLine(at) - at);
        else if (text.startsWith("/*", at)) blockComment();
        else if (isDigit(at)) number();
        else if (startsIdentifier(c)) emit(Kind.IDENTIFIER, endOfIdentifier(at) - at);
        else if (!text.startsWith("<<", at) || !openHeredoc()) sign(c);
    }

    private void sign(int c) {
        boolean thenEquals = text.startsWith("=", at + 1);
        switch (c) {
            case '"' -> open(Mode.QUOTED, Kind.OPEN_QUOTE, 1);
            case '{' -> open(Mode.BRACES, Kind.OPEN_BRACE, 1);
            case '}' -> closeBrace();
            case '[' -> emit(Kind.OPEN_BRACKET, 1);
            case ']' -> emit(Kind.CLOSE_BRACKET, 1);
            case '(' -> emit(Kind.OPEN_PAREN, 1);
            case ')' -> emit(Kind.CLOSE_PAREN, 1);
            case ',' -> emit(Kind.COMMA, 1);
            case ':' -> emit(Kind.COLON, 1);
            case '?' -> emit(Kind.QUESTION, 1);
            case '+', '-', '*', '/', '%' -> emit(Kind.OPERATOR, 1);
            case '<', '>' -> emit(Kind.OPERATOR, thenEquals ? 2 : 1);
            case '.' -> either("...", Kind.ELLIPSIS, Kind.DOT);
            case '!' -> either("!=", Kind.OPERATOR, Kind.BANG);
            case '&' -> either("&&", Kind.OPERATOR, Kind.INVALID);
            case '|' -> either("||", Kind.OPERATOR, Kind.INVALID);
            case '=' -> either(thenEquals ? "==" : "=>", thenEquals ? Kind.OPERATOR : Kind.ARROW, Kind.ASSIGN);
            default -> {
                if (text.startsWith("~}", at) && inSequence()) close(Kind.CLOSE_SEQUENCE, 2);
                else emit(Kind.INVALID, Character.charCount(c));
            }
        }
    }

    private void either(String longer, Kind ifLonger, Kind otherwise) {
        if (text.startsWith(longer, at)) emit(ifLonger, longer.length());
        else emit(otherwise, 1);
    }

    private void closeBrace() {
        close(inSequence() ? Kind.CLOSE_SEQUENCE : Kind.CLOSE_BRACE, 1);
    }

    private boolean inSequence() {
        return !frames.isEmpty() && frames.getFirst().mode == Mode.SEQUENCE;
    }

    private void blockComment() {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) throw fatal(new Token(Kind.INVALID, at, at + 2), "This comment has no closing */.");
        emit(Kind.BLOCK_COMMENT, end + 2 - at);
    }

    private void number() {
        int end = endOfDigits(at);
        // After a dot, digits are an index, as in a.0.1, and not the start of a fraction.
        boolean index = !tokens.isEmpty() && tokens.getLast().kind() == Kind.DOT;
        if (index && end < text.length() && startsIdentifier(text.codePointAt(end))) {
            // Standard HCL has no such names, but a node's meta key may be one, as in meta.10g.
            emit(Kind.IDENTIFIER, endOfIdentifier(end) - at);
            return;
        }
        if (!index && text.startsWith(".", end) && (isDigit(end + 1) || endOfExponent(end + 1) > end + 1)) {
            end = endOfDigits(end + 1);
        }
        emit(Kind.NUMBER, endOfExponent(end) - at);
    }

    private int endOfExponent(int from) {
        if (!text.regionMatches(true, from, "e", 0, 1)) return from;
        int digits = text.startsWith("+", from + 1) || text.startsWith("-", from + 1) ? from + 2 : from + 1;
        return isDigit(digits) ? endOfDigits(digits) : from;
    }

    private boolean openHeredoc() {
        int start = at + (text.startsWith("<<-", at) ? 3 : 2);
        if (start >= text.length() || !startsIdentifier(text.codePointAt(start))) return false;
        int end = endOfIdentifier(start);
        if (newlineAt(end) == 0) {
            throw fatal(new Token(Kind.INVALID, at, end), "A heredoc's marker must be the last thing on its line.");
        }
        Token opener = emit(Kind.OPEN_HEREDOC, end + newlineAt(end) - at);
        frames.push(new Frame(Mode.HEREDOC, opener, text.substring(start, end)));
        return true;
    }

    private void quoted(Frame frame) {
        if (text.charAt(at) == '"') {
            close(Kind.CLOSE_QUOTE, 1);
        } else if (newlineAt(at) > 0) {
            diagnostics.error(
                    source.range(frame.opener.start(), at),
                    "This string has no closing quote. For text of several lines, use a heredoc.");
            close(Kind.CLOSE_QUOTE, 0);
        } else if (!openSequence()) {
            int end = at;
            while (end < text.length() && text.charAt(end) != '"' && newlineAt(end) == 0 && !opensSequence(end)) {
                boolean escape = text.startsWith("\\\"", end) || text.startsWith("\\\\", end);
                end += escape ? 2 : textStep(end);
            }
            emit(Kind.TEXT, end - at);
        }
    }

    private void heredoc(Frame frame) {
        if (text.charAt(at - 1) == '\n'
                && text.substring(at, endOfLine(at)).strip().equals(frame.marker)) {
            close(Kind.CLOSE_HEREDOC, endOfLine(at) - at);
        } else {
            templatePiece();
        }
    }

    private void templatePiece() {
        if (!openSequence()) {
            int end = at;
            do {
                end += textStep(end);
            } while (end < text.length() && text.charAt(end - 1) != '\n' && !opensSequence(end));
            emit(Kind.TEXT, end - at);
        }
    }

    private int textStep(int index) {
        return text.startsWith("$${", index) || text.startsWith("%%{", index) ? 3 : 1;
    }

    private boolean opensSequence(int index) {
        return text.startsWith("${", index) || text.startsWith("%{", index);
    }

    private boolean openSequence() {
        if (!opensSequence(at)) return false;
        Kind kind = text.charAt(at) == '$' ? Kind.OPEN_INTERPOLATION : Kind.OPEN_DIRECTIVE;
        open(Mode.SEQUENCE, kind, text.startsWith("~", at + 2) ? 3 : 2);
        return true;
    }

    private void open(Mode mode, Kind kind, int length) {
        frames.push(new Frame(mode, emit(kind, length), ""));
    }

    private void close(Kind kind, int length) {
        frames.poll();
        emit(kind, length);
    }

    private Token emit(Kind kind, int length) {
        Token token = new Token(kind, at, at + length);
        if (tokens.size() >= Limits.TOKENS) {
            throw new HclException(
                    source.range(at, at), "The file has more than the limit of " + Limits.TOKENS + " words and signs.");
        }
        tokens.add(token);
        at += length;
        return token;
    }

    /** A mistake that leaves the rest of the file unreadable. Earlier ones are likely its cause, so they go along. */
    private HclException fatal(Token token, String message) {
        if (!diagnostics.isEmpty()) diagnostics.throwIfAny();
        return new HclException(source.range(token.start(), token.end()), message);
    }

    private int newlineAt(int index) {
        if (text.startsWith("\n", index)) return 1;
        return text.startsWith("\r\n", index) ? 2 : 0;
    }

    private int endOfLine(int from) {
        int end = text.indexOf('\n', from);
        if (end < 0) return text.length();
        return end > from && text.charAt(end - 1) == '\r' ? end - 1 : end;
    }

    private boolean isDigit(int index) {
        return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
    }

    private int endOfDigits(int from) {
        int end = from;
        while (isDigit(end)) end++;
        return end;
    }

    private static boolean startsIdentifier(int c) {
        return c == '_' || Character.isUnicodeIdentifierStart(c);
    }

    private int endOfIdentifier(int from) {
        int end = from;
        while (end < text.length()) {
            int c = text.codePointAt(end);
            if (c != '-' && (!Character.isUnicodeIdentifierPart(c) || Character.isIdentifierIgnorable(c))) break;
            end += Character.charCount(c);
        }
        return end;
    }
}
