package dev.caravan.hcl.config;

import static java.util.stream.Collectors.joining;

import dev.caravan.hcl.source.Diagnostic;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the words, strings and signs of HCL1, skipping the space and comments between them. */
final class ConfigScanner {
    private final Source source;
    private final String text;
    private int at;
    private int lastEnd;

    ConfigScanner(Source source) {
        this.source = source;
        this.text = source.text();
        advanceTo(0);
    }

    int position() {
        return at;
    }

    Range here() {
        return source.range(at, at);
    }

    Range since(int start) {
        return source.range(start, lastEnd);
    }

    boolean atEnd() {
        return at == text.length();
    }

    boolean onSameLineAs(Range earlier) {
        return !atEnd() && text.indexOf('\n', earlier.end(), at) < 0;
    }

    boolean at(String sign) {
        return text.startsWith(sign, at);
    }

    boolean accept(String sign) {
        boolean found = at(sign);
        if (found) advanceTo(at + sign.length());
        return found;
    }

    /** A bare key, number or bool. */
    String word(String wanted) {
        int end = at;
        while (end < text.length() && isWordPart(text.charAt(end))) end++;
        if (end == at) throw unexpected(wanted);
        String word = text.substring(at, end);
        advanceTo(end);
        return word;
    }

    /** Whatever stands between <code>${</code> and its closing brace is kept as written, quotes too. */
    String string() {
        StringBuilder out = new StringBuilder();
        int braces = 0;
        int i = at + 1;
        while (braces > 0 || !text.startsWith("\"", i)) {
            if (i >= text.length() || (text.charAt(i) == '\n' && braces == 0)) {
                throw new HclException(
                        source.range(at, Math.min(i, text.length())), "This string has no closing quote.");
            }
            char c = text.charAt(i);
            if (c == '\\' && braces == 0) {
                i = escape(i, out);
                continue;
            }
            if (c == '{' && (braces > 0 || text.charAt(i - 1) == '$')) braces++;
            if (c == '}' && braces > 0) braces--;
            out.append(c);
            i++;
        }
        takeText(i + 1);
        return out.toString();
    }

    private int escape(int slash, StringBuilder out) {
        char selector = slash + 1 < text.length() ? text.charAt(slash + 1) : ' ';
        int named = "abfnrtv\\\"".indexOf(selector);
        if (named >= 0) {
            out.append("\007\b\f\n\r\t\013\\\"".charAt(named));
            return slash + 2;
        }
        boolean octal = selector >= '0' && selector <= '7';
        int start = octal ? slash + 1 : slash + 2;
        int end = start
                + switch (selector) {
                    case 'x' -> 2;
                    case 'u' -> 4;
                    case 'U' -> 8;
                    default -> octal ? 3 : 0;
                };
        try {
            out.appendCodePoint(Integer.parseUnsignedInt(text, start, end, octal ? 8 : 16));
            return end;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new HclException(
                    source.range(slash, slash + 1), "This is not an escape sequence. For a backslash, write \\\\.");
        }
    }

    String heredoc() {
        boolean flush = at("<<-");
        int end = endOfLine(at);
        String marker = text.substring(at + (flush ? 3 : 2), end).strip();
        Range opener = source.range(at, end);
        if (marker.isEmpty()) throw new HclException(opener, "A heredoc needs a marker, as in <<EOF.");
        List<String> lines = new ArrayList<>();
        while (end < text.length()) {
            int start = end + 1;
            end = endOfLine(start);
            String line = text.substring(start, end > start && text.charAt(end - 1) == '\r' ? end - 1 : end);
            if (line.strip().equals(marker)) {
                takeText(end);
                return join(lines, flush ? line.substring(0, line.indexOf(marker)) : "");
            }
            lines.add(line);
        }
        throw new HclException(opener, "This heredoc never ends. Put " + marker + " on a line of its own.");
    }

    /** In HCL1 the closing marker's indent is the one removed, if every line has it. */
    private static String join(List<String> lines, String indent) {
        int cut = lines.stream().allMatch(line -> line.startsWith(indent)) ? indent.length() : 0;
        return lines.stream().map(line -> line.substring(cut) + "\n").collect(joining());
    }

    HclException unexpected(String wanted) {
        if (atEnd()) return new HclException(here(), "Expected " + wanted + ", but found the end of the file.");
        String found = Character.toString(text.codePointAt(at));
        Range range = source.range(at, at + found.length());
        return new HclException(List.of(source.undecodable(range.start(), range.end())
                .orElse(new Diagnostic(range, "Expected " + wanted + ", but found \"" + found + "\"."))));
    }

    private void takeText(int end) {
        Optional<Diagnostic> problem = source.undecodable(at, end);
        if (problem.isPresent()) throw new HclException(List.of(problem.get()));
        advanceTo(end);
    }

    private void advanceTo(int end) {
        lastEnd = end;
        at = end;
        while (!atEnd()) {
            if (Character.isWhitespace(text.charAt(at))) {
                at++;
            } else if (at("#") || at("//")) {
                at = endOfLine(at);
            } else if (at("/*")) {
                int close = text.indexOf("*/", at + 2);
                if (close < 0) throw new HclException(source.range(at, at + 2), "This comment has no closing */.");
                at = close + 2;
            } else {
                return;
            }
        }
    }

    private int endOfLine(int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c)
                || "_-+.".indexOf(c) >= 0
                || Character.getType(c) == Character.NON_SPACING_MARK;
    }
}
