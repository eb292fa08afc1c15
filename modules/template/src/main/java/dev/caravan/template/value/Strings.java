package dev.caravan.template.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.caravan.text.Utf8;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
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

    /** The text between two byte offsets. */
    public static String slice(String text, int from, int to) {
        byte[] bytes = Utf8.encode(text);
        if (from < 0 || from > to || to > bytes.length) {
            throw new TemplateException("slice " + from + ":" + to + " is out of range for length " + bytes.length);
        }
        return Utf8.decode(Arrays.copyOfRange(bytes, from, to));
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
