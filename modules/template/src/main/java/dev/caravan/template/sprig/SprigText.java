package dev.caravan.template.sprig;

import static dev.caravan.template.value.TemplateFunction.of;
import static dev.caravan.template.value.TemplateFunction.ofText;
import static dev.caravan.template.value.TemplateFunction.ofTexts;
import static java.util.stream.Collectors.joining;

import dev.caravan.template.function.Helpers;
import dev.caravan.template.function.Regexes;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.Values;
import dev.caravan.text.Characters;
import dev.caravan.text.Utf8;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sprig's functions over strings. */
final class SprigText {
    private static final String ELLIPSIS = "...";

    private SprigText() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "upper" -> Helpers.find("toUpper");
            case "lower" -> Helpers.find("toLower");
            case "title" -> Helpers.find("toTitle");
            case "trim" -> Helpers.find("trimSpace");
            case "trimAll", "trimall" -> Helpers.find("trim");
            case "trimPrefix", "trimSuffix", "regexMatch" -> Helpers.find(name);
            case "replace" -> Helpers.find("replaceAll");
            case "contains" -> ofTexts((part, text) -> text.contains(part));
            case "hasPrefix" -> ofTexts((part, text) -> text.startsWith(part));
            case "hasSuffix" -> ofTexts((part, text) -> text.endsWith(part));
            case "repeat" -> of(2, a -> Strings.repeat(a.string(1), a.count(0)));
            case "substr" -> of(3, a -> substring(a.string(2), a.count(0), a.count(1)));
            case "trunc" -> of(2, a -> truncate(a.string(1), a.count(0)));
            case "abbrev" -> of(2, a -> abbreviate(a.string(1), 0, a.count(0)));
            case "abbrevboth" -> of(3, a -> abbreviate(a.string(2), a.count(0), a.count(1)));
            case "nospace" -> ofText(text -> Characters.map(text, c -> Characters.isSpace(c) ? -1 : c));
            case "initials" -> ofText(text -> text.replaceAll("\\s*+(\\S?)\\S*+", "$1"));
            case "untitle" -> ofText(SprigText::untitle);
            case "swapcase" ->
                ofText(text -> Characters.map(
                        text, c -> Character.isLowerCase(c) ? Character.toUpperCase(c) : Character.toLowerCase(c)));
            case "snakecase" -> ofText(text -> separate(text, "_"));
            case "kebabcase" -> ofText(text -> separate(text, "-"));
            case "camelcase" -> ofText(SprigText::camelCase);
            case "shuffle" -> ofText(SprigText::shuffle);
            case "wrap" -> of(2, a -> wrap(a.string(1), a.count(0), "\n", false));
            case "wrapWith" -> of(3, a -> wrap(a.string(2), a.count(0), a.string(1), true));
            case "quote" -> each(text -> Strings.quote(text, '"', false));
            case "squote" -> each(text -> "'" + text + "'");
            case "cat" -> each(text -> text);
            case "indent" -> of(2, a -> indent(a.count(0), a.string(1)));
            case "nindent" -> of(2, a -> "\n" + indent(a.count(0), a.string(1)));
            case "plural" -> of(3, a -> a.string(a.integer(2) == 1 ? 0 : 1));
            case "toString" -> of(1, a -> Printer.text(a.get(0)));
            case "toStrings" -> of(1, a -> strings(a.get(0)).toList());
            case "sortAlpha" -> of(1, a -> strings(a.get(0)).sorted().toList());
            case "join" -> of(2, a -> Strings.join(a.string(0), Values.elements(a.get(1))));
            case "splitList" -> ofTexts((separator, text) -> Strings.split(text, separator, -1));
            case "split" -> ofTexts((separator, text) -> numbered(Strings.split(text, separator, -1)));
            case "splitn" -> of(3, a -> numbered(Strings.split(a.string(2), a.string(0), a.count(1))));
            case "regexFind" -> ofTexts((regex, text) -> String.join("", Regexes.findAll(regex, text, 1)));
            case "regexFindAll" -> of(3, a -> Regexes.findAll(a.string(0), a.string(1), a.count(2)));
            case "regexSplit" -> of(3, a -> Regexes.split(a.string(0), a.string(1), a.count(2)));
            case "regexReplaceAll" -> of(3, a -> Regexes.replace(a.string(0), a.string(1), a.string(2)));
            case "regexReplaceAllLiteral" ->
                of(3, a -> Regexes.replace(a.string(0), a.string(1), a.string(2).replace("$", "$$")));
            case "regexQuoteMeta" -> ofText(text -> text.replaceAll("[\\\\.+*?()|\\[\\]{}^$]", "\\\\$0"));
            default -> null;
        };
    }

    private static Stream<String> strings(@Nullable Object list) {
        return Values.elements(list).stream().filter(Objects::nonNull).map(Printer::text);
    }

    private static TemplateFunction each(UnaryOperator<String> change) {
        return a -> strings(a.all()).map(change).collect(joining(" "));
    }

    private static Map<String, String> numbered(List<String> pieces) {
        Map<String, String> map = new TreeMap<>();
        pieces.forEach(piece -> map.put("_" + map.size(), piece));
        return map;
    }

    private static String indent(int spaces, String text) {
        String margin = Strings.repeat(" ", spaces);
        return margin + Strings.replace(text, "\n", "\n" + margin);
    }

    private static String substring(String text, int start, int end) {
        int length = Utf8.encode(text).length;
        return Strings.slice(text, Math.max(start, 0), end < 0 ? length : Math.min(end, length));
    }

    private static String truncate(String text, int length) {
        return length < 0 ? substring(text, Utf8.encode(text).length + length, -1) : substring(text, 0, length);
    }

    /** Cuts text down to the width, keeping the part that starts at the offset. */
    private static String abbreviate(String text, int offset, int width) {
        if (width < (offset > 0 ? 7 : 4) || text.length() <= width) return text;
        int kept = width - ELLIPSIS.length();
        int start = Math.min(offset, text.length() - kept);
        if (start <= 4) return text.substring(0, kept) + ELLIPSIS;
        return ELLIPSIS + abbreviate(text.substring(start), 0, kept);
    }

    private static String untitle(String text) {
        StringBuilder out = new StringBuilder(text);
        for (int i = 0; i < text.length(); i++) {
            if (i == 0 || Characters.isSpace(text.charAt(i - 1)))
                out.setCharAt(i, Character.toLowerCase(text.charAt(i)));
        }
        return out.toString();
    }

    private static String separate(String text, String separator) {
        String boundary =
                "[-_\\s]|(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})|(?<=\\p{L})(?=\\d++\\p{Ll})";
        return Characters.map(text.replaceAll(boundary, separator), Character::toLowerCase);
    }

    private static String camelCase(String text) {
        StringBuilder out = new StringBuilder();
        for (String word : text.split("(?<=[^-_\\s])[-_\\s](?=.)", -1)) {
            int first = 0;
            while (first < word.length() && "-_ ".indexOf(word.charAt(first)) >= 0) first++;
            int rest = Math.min(first + 1, word.length());
            out.append(word.substring(0, rest).toUpperCase(Locale.ROOT));
            int capitals = first;
            while (capitals < word.length() && Character.isUpperCase(word.charAt(capitals))) capitals++;
            int kept = Math.max(rest, capitals);
            out.append(word.substring(rest, kept).toLowerCase(Locale.ROOT)).append(word, kept, word.length());
        }
        return out.toString();
    }

    private static String shuffle(String text) {
        List<String> characters = Strings.split(text, "", -1);
        Collections.shuffle(characters);
        return String.join("", characters);
    }

    private static String wrap(String text, int columns, String newline, boolean breaksWords) {
        int width = Math.max(1, columns);
        StringBuilder out = new StringBuilder();
        int at = 0;
        while (text.length() - at > width) {
            if (text.charAt(at) == ' ') {
                at++;
                continue;
            }
            int end = at + text.substring(at, at + width + 1).lastIndexOf(' ');
            if (end < at) end = breaksWords ? at + width : text.indexOf(' ', at + width);
            if (end < 0) break;
            Limits.checkText(out.append(text, at, end).append(newline).length());
            at = text.charAt(end) == ' ' ? end + 1 : end;
        }
        return out.append(text, at, text.length()).toString();
    }
}
