package dev.caravan.template.value;

import dev.caravan.text.Utf8;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one value under one verb of Go's {@code fmt}. Lists, maps and structs apply the verb to each member. */
public final class Printer {
    /** A verb with its flags. A precision of -1 means that none was given. */
    record Verb(String flags, int width, int precision, char letter) {
        static final Verb DEFAULT = new Verb("", 0, -1, 'v');

        boolean has(char flag) {
            return flags.indexOf(flag) >= 0;
        }

        boolean isGoSyntax() {
            return letter == 'v' && has('#');
        }
    }

    private final Verb verb;
    private final StringBuilder out;

    Printer(Verb verb, StringBuilder out) {
        this.verb = verb;
        this.out = out;
    }

    /** As {@code %v}. */
    public static String text(@Nullable Object value) {
        if (value instanceof String text) return text;
        StringBuilder out = new StringBuilder();
        new Printer(Verb.DEFAULT, out).write(value, 0);
        return out.toString();
    }

    /** As Go's {@code Sprint}, which puts a space between two values if neither is a string. */
    public static String print(List<@Nullable Object> values) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < values.size(); i++) {
            if (i > 0 && !(values.get(i - 1) instanceof String) && !(values.get(i) instanceof String)) out.append(' ');
            new Printer(Verb.DEFAULT, out).write(values.get(i), 0);
        }
        return out.toString();
    }

    void write(@Nullable Object raw, int depth) {
        Limits.checkNesting(depth);
        Object value = Values.normalize(raw);
        if (verb.letter == 'T') pad("", Values.typeName(value));
        else if (value == null) pad("", verb.letter == 'v' || depth > 0 ? "<nil>" : "%!" + verb.letter + "(<nil>)");
        else writeTyped(value, depth);
        Limits.checkText(out.length());
    }

    private void writeTyped(Object value, int depth) {
        switch (value) {
            case Boolean truth when verb.letter == 'v' || verb.letter == 't' -> pad("", truth.toString());
            case Long number when "vdboOxXcqU".indexOf(verb.letter) >= 0 -> integer(number);
            case Double number when "veEfFgG".indexOf(verb.letter) >= 0 -> fraction(number);
            case String text when takesText() -> string(text);
            case List<?> list -> members(value, "[", "]", list, element -> write(element, depth + 1));
            case Map<?, ?> map ->
                members(value, "map[", "]", Dict.of(map).entrySet(), entry -> {
                    write(entry.getKey(), depth + 1);
                    out.append(':');
                    write(entry.getValue(), depth + 1);
                });
            case TemplateObject object -> object(object, depth);
            default ->
                out.append("%!")
                        .append(verb.letter)
                        .append('(')
                        .append(Values.typeName(value))
                        .append('=')
                        .append(text(value))
                        .append(')');
        }
    }

    private boolean takesText() {
        return "vsqxX".indexOf(verb.letter) >= 0;
    }

    private void object(TemplateObject object, int depth) {
        String text = object.text();
        if (text != null && takesText()) {
            string(text);
        } else if (object.standsFor() != null) {
            write(object.standsFor(), depth + 1);
        } else {
            members(object, "{", "}", object.fieldNames(), name -> {
                if (verb.letter == 'v' && (verb.has('+') || verb.has('#')))
                    out.append(name).append(':');
                write(object.field(name), depth + 1);
            });
        }
    }

    private <T extends @Nullable Object> void members(
            Object whole, String open, String close, Iterable<T> members, Consumer<T> writer) {
        out.append(verb.isGoSyntax() ? Values.typeName(whole) + "{" : open);
        String separator = "";
        for (T member : members) {
            out.append(separator);
            writer.accept(member);
            separator = verb.isGoSyntax() ? ", " : " ";
        }
        out.append(verb.isGoSyntax() ? "}" : close);
    }

    private void string(String whole) {
        boolean cut = verb.precision >= 0 && verb.precision < whole.codePointCount(0, whole.length());
        String text = cut ? whole.substring(0, whole.offsetByCodePoints(0, verb.precision)) : whole;
        pad(
                "",
                switch (verb.letter) {
                    case 'x', 'X' ->
                        cased((verb.has('#') ? "0x" : "")
                                + HexFormat.ofDelimiter(verb.has(' ') ? " " : "")
                                        .formatHex(Utf8.encode(text)));
                    case 'q' ->
                        verb.has('#') && text.matches("[^`\\p{Cntrl}]*")
                                ? "`" + text + "`"
                                : Strings.quote(text, '"', verb.has('+'));
                    default -> verb.isGoSyntax() ? Strings.quote(text, '"', false) : text;
                });
    }

    private void integer(long number) {
        String character =
                Character.toString(number >= 0 && number <= Character.MAX_CODE_POINT ? (int) number : 0xFFFD);
        switch (verb.letter) {
            case 'c' -> pad("", character);
            case 'q' -> pad("", Strings.quote(character, '\'', verb.has('+')));
            case 'U' -> pad("", "U+%04X".formatted(number));
            case 'b' -> digits(number, 2, verb.has('#') ? "0b" : "");
            case 'o' -> digits(number, 8, verb.has('#') ? "0" : "");
            case 'O' -> digits(number, 8, "0o");
            case 'x', 'X' -> digits(number, 16, verb.has('#') ? cased("0x") : "");
            default -> digits(number, 10, "");
        }
    }

    private void digits(long number, int radix, String prefix) {
        String digits = cased(BigInteger.valueOf(number).abs().toString(radix));
        String signed = sign(number < 0) + prefix;
        if (verb.precision < 0) pad(signed, digits);
        else pad(signed, "0".repeat(Math.max(0, verb.precision - digits.length())) + digits, false);
    }

    private void fraction(double number) {
        char style = verb.letter == 'v' ? 'g' : Character.toLowerCase(verb.letter);
        String text = Floats.format(number, style, verb.precision < 0 && style != 'g' ? 6 : verb.precision);
        if (Double.isFinite(number)) pad(sign(text.startsWith("-")), cased(Strings.trimPrefix("-", text)));
        else pad("", text, false);
    }

    private String sign(boolean negative) {
        if (negative) return "-";
        if (verb.has('+') && verb.letter != 'v') return "+";
        return verb.has(' ') ? " " : "";
    }

    private String cased(String digits) {
        return Character.isUpperCase(verb.letter) ? digits.toUpperCase(Locale.ROOT) : digits;
    }

    private void pad(String prefix, String body) {
        pad(prefix, body, verb.has('0'));
    }

    private void pad(String prefix, String body, boolean zeros) {
        int missing =
                verb.width == 0 ? 0 : Math.max(0, verb.width - prefix.length() - body.codePointCount(0, body.length()));
        if (verb.has('-')) out.append(prefix).append(body).repeat(' ', missing);
        else if (zeros) out.append(prefix).repeat('0', missing).append(body);
        else out.repeat(' ', missing).append(prefix).append(body);
    }
}
