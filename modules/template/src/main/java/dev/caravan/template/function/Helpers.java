package dev.caravan.template.function;

import static dev.caravan.template.value.TemplateFunction.atLeast;
import static dev.caravan.template.value.TemplateFunction.between;
import static dev.caravan.template.value.TemplateFunction.of;
import static dev.caravan.template.value.TemplateFunction.ofText;
import static dev.caravan.template.value.TemplateFunction.ofTexts;

import dev.caravan.template.format.Dump;
import dev.caravan.template.format.JsonReader;
import dev.caravan.template.format.JsonWriter;
import dev.caravan.template.format.TomlWriter;
import dev.caravan.template.format.YamlReader;
import dev.caravan.template.format.YamlWriter;
import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Floats;
import dev.caravan.template.value.Printf;
import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.Times;
import dev.caravan.text.Characters;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The helpers of consul-template that need no source of data. What they work on comes last, so it can be piped. */
public final class Helpers {
    private Helpers() {}

    public static @Nullable TemplateFunction find(String name) {
        TemplateFunction found = text(name);
        if (found == null) found = data(name);
        if (found == null) found = arithmetic(name);
        return found != null ? found : CollectionHelpers.find(name);
    }

    private static @Nullable TemplateFunction text(String name) {
        return switch (name) {
            case "toLower" -> ofText(text -> Characters.map(text, Character::toLowerCase));
            case "toUpper" -> ofText(text -> Characters.map(text, Character::toUpperCase));
            case "toTitle" -> ofText(Characters::title);
            case "trim" -> ofTexts((cut, text) -> Characters.trim(text, cut));
            case "trimPrefix" -> ofTexts(Strings::trimPrefix);
            case "trimSuffix" -> ofTexts(Strings::trimSuffix);
            case "trimSpace" -> ofText(Characters::trimSpace);
            case "split" -> ofTexts(Helpers::split);
            case "splitToMap" -> of(3, a -> splitToMap(a.string(0), a.string(1), a.string(2)));
            case "join" -> of(2, a -> Strings.join(a.string(0), a.list(1)));
            case "indent" ->
                of(2, a -> Regexes.replace("(?m)^(.)", a.string(1), Strings.repeat(" ", a.count(0)) + "${1}"));
            case "replaceAll" -> of(3, a -> Strings.replace(a.string(2), a.string(0), a.string(1)));
            case "regexMatch" -> ofTexts(Regexes::matches);
            case "regexReplaceAll" -> of(3, a -> Regexes.replace(a.string(0), a.string(2), a.string(1)));
            case "base64Encode" -> Encodings.encode(Base64.getEncoder());
            case "base64Decode" -> Encodings.decode(Base64.getDecoder());
            case "base64URLEncode" -> Encodings.encode(Base64.getUrlEncoder());
            case "base64URLDecode" -> Encodings.decode(Base64.getUrlDecoder());
            case "md5sum" -> Encodings.digest("MD5");
            case "sha256Hex" -> Encodings.digest("SHA-256");
            case "hmacSHA256Hex" -> ofTexts(Encodings::hmacSha256);
            case "timestamp" -> between(0, 1, a -> timestamp(a.size() == 0 ? Times.RFC_3339 : a.string(0)));
            default -> null;
        };
    }

    private static @Nullable TemplateFunction data(String name) {
        return switch (name) {
            case "parseBool" -> parser(false, Helpers::parseBool);
            case "parseInt" -> parser(0L, text -> parseInteger(text, "[+-]?\\d+"));
            case "parseUint" -> parser(0L, text -> parseInteger(text, "\\d+"));
            case "parseFloat" -> parser(0.0, text -> Floats.parse(text).orElseThrow(() -> isNot(text, "a number")));
            case "parseJSON" -> of(1, a -> a.string(0).isEmpty() ? new Dict() : JsonReader.read(a.string(0)));
            case "parseYAML" -> of(1, a -> a.string(0).isEmpty() ? new Dict() : YamlReader.read(a.string(0)));
            case "toJSON" -> of(1, a -> JsonWriter.write(a.get(0), false, true));
            case "toJSONPretty" -> of(1, a -> JsonWriter.write(a.get(0), true, true));
            case "toUnescapedJSON" -> of(1, a -> JsonWriter.write(a.get(0), false, false));
            case "toUnescapedJSONPretty" -> of(1, a -> JsonWriter.write(a.get(0), true, false));
            case "toYAML" -> of(1, a -> YamlWriter.write(a.get(0)));
            case "toTOML" -> of(1, a -> TomlWriter.write(a.dict(0)));
            case "spew_sdump" -> a -> Dump.of(a.all());
            case "spew_sprintf" -> atLeast(1, a -> Printf.format(a.string(0), a.from(1)));
            // These write to the console of whatever renders, where a job's author cannot see it.
            case "spew_dump", "spew_printf" -> _ -> "";
            default -> null;
        };
    }

    private static @Nullable TemplateFunction arithmetic(String name) {
        return switch (name) {
            case "add" -> operator(Long::sum, Double::sum);
            case "subtract" -> operator((a, b) -> a - b, (a, b) -> a - b);
            case "multiply" -> operator((a, b) -> a * b, (a, b) -> a * b);
            case "divide" -> operator((a, b) -> a / divisor(b), (a, b) -> a / b);
            case "modulo" -> of(2, a -> a.integer(1) % divisor(a.integer(0)));
            case "minimum" ->
                of(2, a -> a.number(1).doubleValue() < a.number(0).doubleValue() ? a.number(1) : a.number(0));
            case "maximum" ->
                of(2, a -> a.number(1).doubleValue() > a.number(0).doubleValue() ? a.number(1) : a.number(0));
            default -> null;
        };
    }

    public static long divisor(long number) {
        if (number == 0) throw new TemplateException("integer divide by zero");
        return number;
    }

    /** The last argument is the left operand, so that {@code 10 | subtract 3} is 7. */
    private static TemplateFunction operator(LongBinaryOperator whole, DoubleBinaryOperator fractional) {
        return of(2, a -> {
            if (a.number(1) instanceof Long left && a.number(0) instanceof Long right)
                return whole.applyAsLong(left, right);
            return fractional.applyAsDouble(
                    a.number(1).doubleValue(), a.number(0).doubleValue());
        });
    }

    private static TemplateFunction parser(Object ofEmpty, Function<String, Object> parse) {
        return of(1, a -> a.string(0).isEmpty() ? ofEmpty : parse.apply(a.string(0)));
    }

    private static boolean parseBool(String text) {
        return switch (text) {
            case "1", "t", "T", "true", "True", "TRUE" -> true;
            case "0", "f", "F", "false", "False", "FALSE" -> false;
            default -> throw isNot(text, "true or false");
        };
    }

    private static long parseInteger(String text, String shape) {
        try {
            if (text.matches(shape)) return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw isNot(text, "in the range of an integer");
        }
        throw isNot(text, "an integer");
    }

    private static TemplateException isNot(String text, String what) {
        return new TemplateException(Strings.quote(text, '"', false) + " is not " + what);
    }

    private static List<String> split(String separator, String text) {
        String trimmed = Characters.trimSpace(text);
        return trimmed.isEmpty() ? List.of() : Strings.split(trimmed, separator, -1);
    }

    private static Map<String, String> splitToMap(String between, String within, String text) {
        Map<String, String> map = new TreeMap<>();
        for (String pair : split(between, text)) {
            List<String> halves = Strings.split(pair, within, 2);
            if (halves.size() == 2) map.put(halves.getFirst(), halves.getLast());
        }
        return map;
    }

    private static String timestamp(String layout) {
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
        return layout.equals("unix") ? String.valueOf(now.toEpochSecond()) : Times.format(layout, now);
    }
}
