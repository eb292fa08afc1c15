package dev.caravan.template.function;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Go's regular expressions: RE2's syntax, and {@code $1} or <code>${name}</code> in a replacement. */
public final class Regexes {
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\$|(\\w+)|\\{(\\w+)\\})");
    private static final Pattern REPEAT = Pattern.compile("\\{(?:\\d*,)?(\\d{1,4}),?\\}");
    private static final int MAX_PATTERN_CHARS = 2000;
    private static final int MAX_PROGRAM_SIZE = 100_000;

    private Regexes() {}

    public static boolean matches(String regex, String text) {
        return compile(regex).matcher(text).find();
    }

    /** At most so many matches; with a negative limit, all. */
    public static List<String> findAll(String regex, String text, int limit) {
        List<String> found = new ArrayList<>();
        forEach(compile(regex), text, match -> {
            if (found.size() != limit) found.add(match.group());
        });
        return found;
    }

    public static List<String> split(String regex, String text, int limit) {
        List<String> pieces = new ArrayList<>();
        if (limit == 0) return pieces;
        int[] done = {0};
        forEach(compile(regex), text, match -> {
            if (pieces.size() == limit - 1 || match.end() == 0 || match.start() == text.length()) return;
            pieces.add(text.substring(done[0], match.start()));
            done[0] = match.end();
        });
        pieces.add(text.substring(done[0]));
        return pieces;
    }

    public static String replace(String regex, String text, String replacement) {
        Pattern pattern = compile(regex);
        return replace(
                pattern, text, match -> replace(REFERENCE, replacement, reference -> group(reference, pattern, match)));
    }

    private static String replace(Pattern pattern, String text, Function<Matcher, String> replacement) {
        StringBuilder out = new StringBuilder();
        int[] done = {0};
        forEach(pattern, text, match -> {
            Limits.checkText(out.append(text, done[0], match.start())
                    .append(replacement.apply(match))
                    .length());
            done[0] = match.end();
        });
        return out.append(text, done[0], text.length()).toString();
    }

    /** An empty match right after another does not count. */
    private static void forEach(Pattern pattern, String text, Consumer<Matcher> action) {
        int end = -1;
        int count = 0;
        for (Matcher match = pattern.matcher(text); match.find(); end = match.end()) {
            Limits.checkElements(++count);
            if (match.end() != end) action.accept(match);
        }
    }

    private static String group(Matcher reference, Pattern pattern, Matcher match) {
        String name = reference.group(1) != null ? reference.group(1) : reference.group(2);
        if (name == null) return "$";
        Integer index = name.matches("\\d{1,4}")
                ? Integer.valueOf(name)
                : pattern.namedGroups().get(name);
        return index == null || index > match.groupCount() ? "" : requireNonNullElse(match.group(index), "");
    }

    private static Pattern compile(String regex) {
        if (regex.length() > MAX_PATTERN_CHARS || unrolledSize(regex) > MAX_PROGRAM_SIZE) {
            throw new TemplateException("the pattern is over the limit of size");
        }
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new TemplateException("the pattern is not valid: " + e.getDescription());
        }
    }

    /** An upper bound on the compiled size. The library unrolls counted repeats, so those on groups may multiply. */
    private static double unrolledSize(String regex) {
        double size = regex.length();
        double ofGroups = 1;
        for (Matcher repeat = REPEAT.matcher(regex); repeat.find(); ) {
            int count = Math.max(1, Integer.parseInt(repeat.group(1)));
            if (regex.startsWith(")", repeat.start() - 1)) ofGroups *= count;
            else size += count;
        }
        return size * ofGroups;
    }
}
