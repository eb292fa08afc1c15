package dev.caravan.template.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.template.syntax.Token.Kind;
import dev.caravan.text.Utf8;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** Splits a template into tokens, dropping comments and the space that trim markers remove. */
final class Lexer {
    private final String name;
    private final String text;
    private final String left;
    private final String right;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private int line = 1;
    private int lineStart;

    Lexer(String name, String text, String left, String right) {
        this.name = name;
        this.text = text;
        this.left = left;
        this.right = right;
    }

    List<Token> scan() {
        while (true) {
            int open = text.indexOf(left, at);
            boolean trims =
                    open >= 0 && text.startsWith("-", open + left.length()) && isSpace(open + left.length() + 1);
            int end = open < 0 ? text.length() : open;
            while (trims && end > at && isSpace(end - 1)) end--;
            if (end > at) emit(Kind.TEXT, text.substring(at, end), end);
            if (open < 0) break;
            moveTo(open);
            Place opened = place();
            moveTo(open + left.length() + (trims ? 2 : 0));
            if (text.startsWith("/*", at)) comment(opened);
            else action(opened);
        }
        emit(Kind.END, "", at);
        return tokens;
    }

    private void comment(Place opened) {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) throw opened.failure(name, "unclosed comment");
        moveTo(end + 2);
        if (!closes()) throw opened.failure(name, "a comment must end right before " + right);
    }

    private void action(Place opened) {
        tokens.add(new Token(Kind.OPEN, left, opened, false));
        while (true) {
            Place here = place();
            if (closes()) {
                tokens.add(new Token(Kind.CLOSE, right, here, true));
                return;
            }
            if (at == text.length()) throw opened.failure(name, "unclosed action");
            if (isSpace(at)) moveTo(at + 1);
            else token(text.charAt(at));
        }
    }

    private boolean closes() {
        boolean trims = isSpace(at) && text.startsWith("-" + right, at + 1);
        if (!trims && !text.startsWith(right, at)) return false;
        int end = at + right.length() + (trims ? 2 : 0);
        while (trims && isSpace(end)) end++;
        moveTo(end);
        return true;
    }

    private void token(char c) {
        if (c == '"' || c == '\'') quoted(c);
        else if (c == '`') raw();
        else if (isDigit(at) || c == '+' || c == '-' || (c == '.' && isDigit(at + 1))) take(Kind.NUMBER, endOfNumber());
        else if (c == '$') take(Kind.VARIABLE, endOfWord(at + 1));
        else if (c == '.' && endOfWord(at + 1) > at + 1) take(Kind.FIELD, endOfWord(at + 1));
        else if (endOfWord(at) > at) take(Kind.WORD, endOfWord(at));
        else if (text.startsWith(":=", at)) take(Kind.SIGN, at + 2);
        else if (".|(),=".indexOf(c) >= 0) take(Kind.SIGN, at + 1);
        else
            throw place().failure(name, "unexpected \"" + Character.toString(text.codePointAt(at)) + "\" in an action");
    }

    private void raw() {
        int end = text.indexOf('`', at + 1);
        if (end < 0) throw place().failure(name, "unterminated raw string");
        emit(Kind.STRING, text.substring(at + 1, end).replace("\r", ""), end + 1);
    }

    private void quoted(char quote) {
        var bytes = new ByteArrayOutputStream();
        int i = at + 1;
        while (i < text.length() && text.charAt(i) != quote && text.charAt(i) != '\n') {
            if (text.charAt(i) == '\\') {
                i = escape(i, quote, bytes);
            } else {
                bytes.writeBytes(Utf8.encode(Character.toString(text.codePointAt(i))));
                i = text.offsetByCodePoints(i, 1);
            }
        }
        if (i == text.length() || text.charAt(i) != quote) throw place().failure(name, "unterminated quoted string");
        emit(quote == '"' ? Kind.STRING : Kind.CHARACTER, Utf8.decode(bytes.toByteArray()), i + 1);
    }

    private int escape(int slash, char quote, ByteArrayOutputStream out) {
        char selector = slash + 1 < text.length() ? text.charAt(slash + 1) : ' ';
        int named = ("abfnrtv\\" + quote).indexOf(selector);
        if (named >= 0) {
            out.write(("\007\b\f\n\r\t\013\\" + quote).charAt(named));
            return slash + 2;
        }
        int end = slash
                + switch (selector) {
                    case 'u' -> 6;
                    case 'U' -> 10;
                    default -> 4;
                };
        boolean hex = "xuU".indexOf(selector) >= 0;
        try {
            int code = Integer.parseUnsignedInt(text, slash + (hex ? 2 : 1), end, hex ? 16 : 8);
            if (selector == 'u' || selector == 'U')
                out.writeBytes(Character.toString(code).getBytes(UTF_8));
            else out.write(code);
            return end;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw place().failure(name, "\\" + selector + " is not an escape sequence; put a pattern in backticks");
        }
    }

    private int endOfNumber() {
        int end = endOfWord(at + 1);
        if (text.startsWith(".", end)) end = endOfWord(end + 1);
        boolean signedExponent =
                "eEpP".indexOf(text.charAt(end - 1)) >= 0 && (text.startsWith("+", end) || text.startsWith("-", end));
        return signedExponent && isDigit(end + 1) ? endOfWord(end + 1) : end;
    }

    private int endOfWord(int from) {
        int end = from;
        while (end < text.length() && (Character.isLetterOrDigit(text.charAt(end)) || text.charAt(end) == '_')) end++;
        return end;
    }

    private boolean isSpace(int index) {
        return index < text.length() && " \t\r\n".indexOf(text.charAt(index)) >= 0;
    }

    private boolean isDigit(int index) {
        return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
    }

    private void take(Kind kind, int end) {
        emit(kind, text.substring(at, end), end);
    }

    private void emit(Kind kind, String content, int end) {
        tokens.add(new Token(kind, content, place(), at > 0 && isSpace(at - 1)));
        moveTo(end);
    }

    private void moveTo(int end) {
        for (; at < end; at++) {
            if (text.charAt(at) != '\n') continue;
            line++;
            lineStart = at + 1;
        }
    }

    private Place place() {
        return new Place(line, at - lineStart + 1);
    }
}
