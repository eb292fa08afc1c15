package dev.caravan.text;

import static java.util.stream.Collectors.toSet;

import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Changes text one code point at a time, so that "ß" has no upper case. */
public final class Characters {
    private Characters() {}

    /** A character that is changed to a negative number is dropped. */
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
        return trim(text, Characters::isSpace);
    }

    /** Cuts from both ends whichever characters are in {@code cutSet}. */
    public static String trim(String text, String cutSet) {
        return trim(text, cutSet.codePoints().boxed().collect(toSet())::contains);
    }

    public static String trimEnd(String text, IntPredicate cut) {
        int end = text.length();
        while (end > 0 && cut.test(text.codePointBefore(end))) end = text.offsetByCodePoints(end, -1);
        return text.substring(0, end);
    }

    private static String trim(String text, IntPredicate cut) {
        int start = 0;
        while (start < text.length() && cut.test(text.codePointAt(start))) start = text.offsetByCodePoints(start, 1);
        return trimEnd(text.substring(start), cut);
    }
}
