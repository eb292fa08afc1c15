package dev.caravan.hcl.function;

import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Texts;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.text.Characters;
import dev.caravan.text.Regex;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The string functions. */
final class TextFunctions {
    private TextFunctions() {}

    static @Nullable Builtin find(String name) {
        return switch (name) {
            case "chomp" -> Builtin.ofText(text -> Characters.trimEnd(text, c -> c == '\n' || c == '\r'));
            case "format" ->
                Builtin.atLeast(1, all -> Value.of(Format.format(all.getFirst().asString(), rest(all))));
            case "formatlist" ->
                Builtin.atLeast(1, all -> Format.formatEach(all.getFirst().asString(), rest(all)));
            case "indent" -> Builtin.of((spaces, text) -> Value.of(indent(spaces.asInt(), text.asString())));
            case "join" ->
                Builtin.atLeast(2, all -> Value.of(join(all.getFirst().asString(), rest(all))));
            case "lower" -> Builtin.ofText(text -> Characters.map(text, Character::toLowerCase));
            case "upper" -> Builtin.ofText(text -> Characters.map(text, Character::toUpperCase));
            case "title" -> Builtin.ofText(Characters::title);
            case "regex_replace" ->
                Builtin.of((text, pattern, by) ->
                                Value.of(replaceMatches(text.asString(), pattern.asString(), by.asString())))
                        .costing(20);
            case "replace" ->
                Builtin.of((text, old, by) -> Value.of(replace(text.asString(), old.asString(), by.asString())));
            case "split" ->
                Builtin.of(
                        (separator, text) -> Sequence.ofStrings(split(text.asString(), separator.asString()).stream()));
            case "strlen" -> Builtin.of(text -> Value.of(Texts.length(text.asString())));
            case "strrev" -> Builtin.ofText(TextFunctions::reverse);
            case "substr" ->
                Builtin.of(
                        (text, offset, length) -> Value.of(substring(text.asString(), offset.asInt(), length.asInt())));
            case "trim" -> Builtin.ofTexts(Characters::trim);
            case "trimprefix" ->
                Builtin.ofTexts((text, prefix) -> text.startsWith(prefix) ? text.substring(prefix.length()) : text);
            case "trimsuffix" ->
                Builtin.ofTexts((text, suffix) ->
                        text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text);
            case "trimspace" -> Builtin.ofText(Characters::trimSpace);
            default -> null;
        };
    }

    static String reverse(String text) {
        return String.join("", Texts.graphemes(text).reversed());
    }

    private static List<Value> rest(List<Value> arguments) {
        return arguments.subList(1, arguments.size());
    }

    private static String indent(int spaces, String text) {
        if (spaces < 0) throw new ValueException("the indent must not be negative");
        LimitException.checkSize(spaces);
        return replace(text, "\n", "\n" + " ".repeat(spaces));
    }

    private static String join(String separator, List<Value> lists) {
        StringJoiner joined = new StringJoiner(separator);
        for (Value list : lists) {
            for (Value element : list.asList())
                LimitException.checkSize(joined.add(element.asString()).length());
        }
        return joined.toString();
    }

    private static String replace(String text, String old, String replacement) {
        List<String> pieces = split(text, old);
        LimitException.checkSize((long) pieces.size() * replacement.length());
        String replaced = String.join(replacement, pieces);
        if (!old.isEmpty()) return replaced;
        return text.isEmpty() ? replacement : replacement + replaced + replacement;
    }

    private static String replaceMatches(String text, String regex, String replacement) {
        try {
            return Regex.compile(regex).replace(text, replacement, LimitException::checkSize);
        } catch (Regex.Refusal e) {
            String reason = "the pattern " + e.getMessage();
            throw e.isTooLarge() ? new LimitException(reason) : new ValueException(reason);
        }
    }

    private static List<String> split(String text, String separator) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        while (true) {
            LimitException.checkSize((long) pieces.size() * Limits.ELEMENT_BYTES);
            if (separator.isEmpty() && start == text.length()) return pieces;
            int end = separator.isEmpty() ? text.offsetByCodePoints(start, 1) : text.indexOf(separator, start);
            pieces.add(text.substring(start, end < 0 ? text.length() : end));
            if (end < 0) return pieces;
            start = end + separator.length();
        }
    }

    private static String substring(String text, int offset, int length) {
        List<String> characters = Texts.graphemes(text);
        int size = characters.size();
        int start = Math.clamp(offset < 0 ? (long) size + offset : offset, 0, size);
        return String.join(
                "", characters.subList(start, length < 0 ? size : Math.clamp((long) start + length, 0, size)));
    }
}
