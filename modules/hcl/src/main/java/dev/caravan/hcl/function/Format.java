package dev.caravan.hcl.function;

import static java.util.stream.Collectors.joining;

import dev.caravan.hcl.value.Json;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Texts;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.text.Decimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code format} and {@code formatlist}: printf verbs over HCL values. */
final class Format {
    private static final Pattern VERB =
            Pattern.compile("%(?:%|([#0+\\- ]*)(\\d{1,6})?(?:\\.(\\d{0,4}))?(?:\\[(\\d{1,4})])?([a-zA-Z]))");

    /** One verb. A precision of -1 means that none was given. */
    private record Verb(String flags, int width, int precision, char letter) {
        boolean has(char flag) {
            return flags.indexOf(flag) >= 0;
        }
    }

    private Format() {}

    static String format(String pattern, List<Value> arguments) {
        StringBuilder out = new StringBuilder();
        Matcher found = VERB.matcher(pattern);
        int done = 0;
        int next = 0;
        int used = 0;
        for (int at = pattern.indexOf('%'); at >= 0; at = pattern.indexOf('%', done)) {
            if (!found.region(at, pattern.length()).lookingAt()) {
                throw new ValueException("the % at offset " + at + " starts no verb; write %% for a percent sign");
            }
            out.append(pattern, done, at);
            done = found.end();
            if (found.group(5) == null) {
                out.append('%');
                continue;
            }
            if (found.group(4) != null) next = Integer.parseInt(found.group(4)) - 1;
            if (next < 0 || next >= arguments.size())
                throw new ValueException("there is no argument for " + found.group());
            LimitException.checkSize(
                    out.append(render(verb(found), arguments.get(next++))).length());
            used = Math.max(used, next);
        }
        if (used < arguments.size()) throw new ValueException("the format uses only " + used + " of its arguments");
        return out.append(pattern, done, pattern.length()).toString();
    }

    /** Formats once for each element of the arguments that are lists. The others are the same each time. */
    static Value formatEach(String pattern, List<Value> arguments) {
        int[] lengths = arguments.stream()
                .filter(Sequence.class::isInstance)
                .mapToInt(list -> list.asList().size())
                .distinct()
                .toArray();
        if (lengths.length > 1) throw new ValueException("the lists differ in length");
        List<Value> results = new ArrayList<>();
        long weight = 0;
        while (results.size() < (lengths.length == 0 ? 1 : lengths[0])) {
            List<Value> row = arguments.stream()
                    .map(argument ->
                            argument instanceof Sequence list ? list.elements().get(results.size()) : argument)
                    .toList();
            results.add(Value.of(format(pattern, row)));
            weight += results.getLast().weight();
            LimitException.checkSize(weight);
        }
        return Sequence.list(results);
    }

    private static Verb verb(Matcher found) {
        int width = found.group(2) == null ? 0 : Integer.parseInt(found.group(2));
        int precision = found.group(3) == null ? -1 : Integer.parseInt("0" + found.group(3));
        return new Verb(found.group(1), width, precision, found.group(5).charAt(0));
    }

    private static String render(Verb verb, Value value) {
        return switch (verb.letter) {
            case 'v' -> pad(verb, "", natural(verb, value));
            case 't' -> pad(verb, "", String.valueOf(value.asBool()));
            case 's' -> pad(verb, "", truncate(value.asString(), verb.precision));
            case 'q' -> pad(verb, "", Json.encode(Value.of(truncate(value.asString(), verb.precision))));
            case 'b', 'd', 'o', 'x', 'X' -> integer(verb, value.asInteger());
            case 'e', 'E', 'f', 'g', 'G' -> fraction(verb, value.asNumber());
            default -> throw new ValueException("%" + verb.letter + " is not a verb");
        };
    }

    private static String natural(Verb verb, Value value) {
        if (verb.has('#')) return Json.encode(value);
        return switch (value) {
            case Value.Str(String text) -> text;
            case Value.Num(BigDecimal number) -> (number.signum() < 0 ? "-" : "") + Decimals.general(number.abs(), -1);
            default -> Json.encode(value);
        };
    }

    private static String truncate(String text, int precision) {
        return precision <= 0
                ? text
                : Texts.graphemes(text).stream().limit(precision).collect(joining());
    }

    private static String integer(Verb verb, BigInteger number) {
        int radix = switch (verb.letter) {
            case 'b' -> 2;
            case 'o' -> 8;
            case 'd' -> 10;
            default -> 16;
        };
        String prefix = !verb.has('#') || radix == 10 ? "" : "0" + (radix == 8 ? "" : verb.letter);
        String digits = number.abs().toString(radix);
        digits = "0".repeat(Math.max(0, verb.precision - digits.length())) + digits;
        return pad(verb, sign(verb, number.signum()) + prefix, cased(verb, digits));
    }

    private static String fraction(Verb verb, BigDecimal number) {
        int places = verb.precision < 0 ? 6 : verb.precision;
        String digits = switch (verb.letter) {
            case 'f' -> number.abs().setScale(places, RoundingMode.HALF_EVEN).toPlainString();
            case 'e', 'E' -> Decimals.scientific(number.abs(), places);
            default -> Decimals.general(number.abs(), verb.precision);
        };
        return pad(verb, sign(verb, number.signum()), cased(verb, digits));
    }

    private static String sign(Verb verb, int signum) {
        if (signum < 0) return "-";
        if (verb.has('+')) return "+";
        return verb.has(' ') ? " " : "";
    }

    private static String cased(Verb verb, String digits) {
        return Character.isUpperCase(verb.letter) ? digits.toUpperCase(Locale.ROOT) : digits;
    }

    private static String pad(Verb verb, String prefix, String body) {
        int missing = verb.width == 0 ? 0 : Math.max(0, verb.width - prefix.length() - Texts.length(body));
        if (verb.has('-')) return prefix + body + " ".repeat(missing);
        return verb.has('0') ? prefix + "0".repeat(missing) + body : " ".repeat(missing) + prefix + body;
    }
}
