package dev.caravan.hcl.function;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.ValueException;

/** Replaces matches of an RE2 pattern, with Go's rules for {@code $1} and <code>${name}</code> in the replacement. */
final class RegexReplace {
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\$|(\\w+)|\\{(\\w+)\\})");
    private static final Pattern REPEAT = Pattern.compile("\\{(?:\\d*,)?(\\d{1,4}),?\\}");
    private static final int MAX_PATTERN_CHARS = 2000;
    private static final int MAX_PROGRAM_SIZE = 100_000;

    private RegexReplace() {}

    static String apply(String text, String regex, String replacement) {
        Pattern pattern = compile(regex);
        Matcher match = pattern.matcher(text);
        StringBuilder out = new StringBuilder();
        int done = -1;
        while (match.find()) {
            if (match.end() == done) continue; // an empty match right after another does not count
            out.append(text, Math.max(done, 0), match.start());
            expand(replacement, pattern, match, out);
            done = match.end();
        }
        return out.append(text, Math.max(done, 0), text.length()).toString();
    }

    private static Pattern compile(String regex) {
        if (regex.length() > MAX_PATTERN_CHARS || unrolledSize(regex) > MAX_PROGRAM_SIZE) {
            throw new LimitException("the pattern is too large");
        }
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new ValueException("the pattern is not valid: " + e.getDescription());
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

    private static void expand(String replacement, Pattern pattern, Matcher match, StringBuilder out) {
        Matcher reference = REFERENCE.matcher(replacement);
        int done = 0;
        while (reference.find()) {
            out.append(replacement, done, reference.start());
            String name = reference.group(1) != null ? reference.group(1) : reference.group(2);
            LimitException.checkSize(
                    out.append(name == null ? "$" : group(name, pattern, match)).length());
            done = reference.end();
        }
        LimitException.checkSize(
                out.append(replacement, done, replacement.length()).length());
    }

    private static String group(String name, Pattern pattern, Matcher match) {
        Integer index = name.matches("\\d{1,4}")
                ? Integer.valueOf(name)
                : pattern.namedGroups().get(name);
        return index == null || index > match.groupCount() ? "" : requireNonNullElse(match.group(index), "");
    }
}
