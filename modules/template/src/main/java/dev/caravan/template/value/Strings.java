package dev.caravan.template.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Operations on text, with the edge cases that Go gives them. */
public final class Strings {
    private Strings() {}

    /** Splits into at most so many pieces; with a negative limit, into all. An empty separator splits characters. */
    public static List<String> split(String text, String separator, int limit) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        while (pieces.size() != limit && !(separator.isEmpty() && start == text.length())) {
            Limits.checkElements(pieces.size());
            int end = separator.isEmpty() ? text.offsetByCodePoints(start, 1) : text.indexOf(separator, start);
            boolean last = end < 0 || pieces.size() == limit - 1;
            pieces.add(text.substring(start, last ? text.length() : end));
            if (last) break;
            start = end + separator.length();
        }
        return pieces;
    }

    public static String join(String separator, List<@Nullable Object> values) {
        StringJoiner joined = new StringJoiner(separator);
        for (Object value : values) {
            if (value != null) Limits.checkText(joined.add(Printer.text(value)).length());
        }
        return joined.toString();
    }

    public static String replace(String text, String old, String replacement) {
        if (replacement.length() > old.length()) {
            Limits.checkText((long) split(text, old, -1).size() * (replacement.length() - old.length()));
        }
        return text.replace(old, replacement);
    }

    public static String repeat(String text, int times) {
        if (times < 0) throw new TemplateException("the count must not be negative");
        Limits.checkText((long) text.length() * times);
        return text.repeat(times);
    }

    /** Changes one character for one, so that "ß" has no upper case. */
    public static String map(String text, IntUnaryOperator change) {
        StringBuilder out = new StringBuilder();
        text.codePoints().map(change).filter(c -> c >= 0).forEach(out::appendCodePoint);
        return out.toString();
    }

    public static String title(String text) {
        StringBuilder out = new StringBuilder();
        boolean startsWord = true;
        for (int c : text.codePoints().toArray()) {
            out.appendCodePoint(startsWord ? Character.toTitleCase(c) : c);
            startsWord = c < 0x80 ? !Character.isLetterOrDigit(c) && c != '_' : isSpace(c);
        }
        return out.toString();
    }

    public static boolean isSpace(int c) {
        return Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == 0x85;
    }

    public static String trimSpace(String text) {
        return trim(text, Strings::isSpace);
    }

    public static String trim(String text, String cutSet) {
        return trim(text, c -> cutSet.indexOf(c) >= 0);
    }

    private static String trim(String text, IntPredicate cut) {
        int start = 0;
        int end = text.length();
        while (start < end && cut.test(text.codePointAt(start))) start = text.offsetByCodePoints(start, 1);
        while (end > start && cut.test(text.codePointBefore(end))) end = text.offsetByCodePoints(end, -1);
        return text.substring(start, end);
    }

    public static String trimPrefix(String prefix, String text) {
        return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
    }

    public static String trimSuffix(String suffix, String text) {
        return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
    }

    /** As a Go literal between these quotes. */
    public static String quote(String text, char quote, boolean asciiOnly) {
        StringBuilder out = new StringBuilder().append(quote);
        text.codePoints().forEach(c -> {
            int named = "\007\b\f\n\r\t\013\\".indexOf(c);
            if (named >= 0) out.append('\\').append("abfnrtv\\".charAt(named));
            else if (c == quote) out.append('\\').append(quote);
            else if (isPrintable(c) && (c < 0x80 || !asciiOnly)) out.appendCodePoint(c);
            else if (c < 0x80 || Utf8.isStrayByte(c)) out.append("\\x%02x".formatted(c & 0xFF));
            else out.append(c <= 0xFFFF ? "\\u%04x".formatted(c) : "\\U%08x".formatted(c));
            Limits.checkText(out.length());
        });
        return out.append(quote).toString();
    }

    public static boolean isPrintable(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.PRIVATE_USE,
                    Character.UNASSIGNED -> false;
            default -> c == ' ' || !Character.isSpaceChar(c);
        };
    }

    public static String urlEscape(String text) {
        String bytes = new String(Utf8.encode(text), ISO_8859_1);
        return URLEncoder.encode(bytes, ISO_8859_1).replace("*", "%2A").replace("%7E", "~");
    }
}
