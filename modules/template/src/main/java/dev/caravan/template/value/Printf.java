package dev.caravan.template.value;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Go's {@code Sprintf}. It never fails: a mistake shows in the text, as in {@code %!d(string=x)}. */
public final class Printf {
    private static final int MAX_WIDTH = 1_000_000;

    private final String format;
    private final List<@Nullable Object> arguments;
    private final StringBuilder out = new StringBuilder();
    private int at;
    private int next;
    private boolean reordered;
    private boolean badIndex;

    private Printf(String format, List<@Nullable Object> arguments) {
        this.format = format;
        this.arguments = arguments;
    }

    public static String format(String format, List<@Nullable Object> arguments) {
        return new Printf(format, arguments).format();
    }

    private String format() {
        while (at < format.length()) {
            if (accept('%')) verb();
            else out.append(format.charAt(at++));
        }
        if (!reordered && next < arguments.size()) {
            StringJoiner extra = new StringJoiner(", ", "%!(EXTRA ", ")");
            for (Object value : arguments.subList(next, arguments.size())) {
                extra.add(value == null ? "<nil>" : Values.typeName(value) + "=" + Printer.text(value));
            }
            out.append(extra);
        }
        return out.toString();
    }

    private void verb() {
        int start = at;
        while (at < format.length() && "#0+- ".indexOf(format.charAt(at)) >= 0) at++;
        String flags = format.substring(start, at);
        badIndex = false;
        int width = size("%!(BADWIDTH)");
        int precision = accept('.') ? size("%!(BADPREC)") : -1;
        index();
        if (at == format.length()) {
            out.append("%!(NOVERB)");
            return;
        }
        char letter = format.charAt(at++);
        if (letter == '%') {
            out.append('%');
        } else if (badIndex || next >= arguments.size()) {
            out.append("%!").append(letter).append(badIndex ? "(BADINDEX)" : "(MISSING)");
        } else {
            var verb =
                    new Printer.Verb(width < 0 ? flags + "-" : flags, Math.abs(width), Math.max(-1, precision), letter);
            new Printer(verb, out).write(arguments.get(next++), 0);
        }
    }

    /** A width or precision: digits, or a star that takes it from the arguments. */
    private int size(String complaint) {
        index();
        if (!accept('*')) return digits();
        Object given = next < arguments.size() ? arguments.get(next++) : null;
        if (given instanceof Long size && size >= -MAX_WIDTH && size <= MAX_WIDTH) return size.intValue();
        out.append(complaint);
        return 0;
    }

    private void index() {
        if (!accept('[')) return;
        reordered = true;
        int index = digits();
        if (accept(']') && index >= 1 && index <= arguments.size()) next = index - 1;
        else badIndex = true;
    }

    private int digits() {
        int number = 0;
        while (at < format.length() && format.charAt(at) >= '0' && format.charAt(at) <= '9') {
            number = Math.min(MAX_WIDTH, number * 10 + format.charAt(at++) - '0');
        }
        return number;
    }

    private boolean accept(char c) {
        boolean found = at < format.length() && format.charAt(at) == c;
        if (found) at++;
        return found;
    }
}
