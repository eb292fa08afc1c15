package dev.caravan.cli.output;

import dev.caravan.model.Durations;
import dev.caravan.model.codec.WireNames;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How values read in tables and messages. */
public final class Text {
    private static final List<String> BYTE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Text() {}

    /** A value on one line. What is absent or empty reads "&lt;none&gt;", so that no column is blank. */
    static String cell(@Nullable Object value) {
        String text = value == null ? "" : spell(value);
        return text.isEmpty() ? "<none>" : printable(text.stripTrailing());
    }

    /** Not a switch, for which the JVM would generate a class on every start. */
    private static String spell(Object value) {
        if (value instanceof Enum<?> constant) return WireNames.of(constant);
        if (value instanceof Instant time) return Times.format(time);
        if (value instanceof Duration duration) return Durations.format(duration);
        if (value instanceof Collection<?> values)
            return values.stream().map(String::valueOf).collect(Collectors.joining(","));
        return value.toString();
    }

    /** Names and messages come from other users and from tasks, and must not steer the terminal. */
    private static String printable(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (Character.isISOControl(characters[i])) characters[i] = ' ';
        }
        return new String(characters);
    }

    static int width(String text) {
        return text.codePointCount(0, text.length());
    }

    public static String pad(String text, int width) {
        return text + " ".repeat(Math.max(0, width - width(text)));
    }

    public static String quote(Object value) {
        return "\"" + (value instanceof Enum<?> constant ? WireNames.of(constant) : value) + "\"";
    }

    /** "1 node", "2 nodes". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** "64 MiB", "4.0 GiB". */
    public static String bytes(long size) {
        int unit = 0;
        double scaled = (double) size;
        for (; scaled >= 1024; unit++) scaled /= 1024;
        long tenths = Math.round(scaled * 10);
        String number = unit > 0 && tenths < 100 ? tenths / 10 + "." + tenths % 10 : Long.toString(Math.round(scaled));
        return number + " " + BYTE_UNITS.get(unit);
    }

    /** Quoted, if need be, so that a shell reads it as one word and expands nothing. */
    public static String shellWord(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public static String mebibytes(long size) {
        return bytes(size << 20);
    }

    public static String percent(double value) {
        return String.format(Locale.ROOT, "%.2f%%", value);
    }
}
