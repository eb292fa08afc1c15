package dev.caravan.hcl.value;

import dev.caravan.hcl.source.Limits;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;

/** How HCL sees text: composed, ordered by code point, and counted in the characters that a reader sees. */
public final class Texts {
    /** Nothing below the first combining mark composes, or joins its neighbour, but for CR LF. */
    private static final char FIRST_COMBINING_MARK = '\u0300';

    private Texts() {}

    public static String normalize(String text) {
        return isSimple(text) ? text : Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    public static int compare(String a, String b) {
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) return Integer.compare(a.codePointAt(i), b.codePointAt(i));
        }
        return Integer.compare(a.length(), b.length());
    }

    public static List<String> graphemes(String text) {
        LimitException.checkSize((long) text.length() * Limits.ELEMENT_BYTES / 4);
        return Pattern.compile("\\X")
                .matcher(text)
                .results()
                .map(match -> match.group())
                .toList();
    }

    public static int length(String text) {
        return isSimple(text) && text.indexOf('\r') < 0
                ? text.length()
                : graphemes(text).size();
    }

    private static boolean isSimple(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= FIRST_COMBINING_MARK) return false;
        }
        return true;
    }
}
