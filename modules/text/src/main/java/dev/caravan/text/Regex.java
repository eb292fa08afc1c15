package dev.caravan.text;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** A user's regular expression in RE2's syntax, which matches in linear time and is refused if it is too large to compile. */
public final class Regex {
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\$|(\\w+)|\\{(\\w+)\\})");
    private static final Pattern REPEAT = Pattern.compile("\\{(?:\\d*,)?(\\d{1,4}),?\\}");
    private static final int MAX_CHARS = 2000;
    private static final int MAX_UNROLLED_CHARS = 100_000;

    /** Why a pattern cannot be used. The message is a phrase that follows "the pattern". */
    public static final class Refusal extends IllegalArgumentException {
        private final boolean tooLarge;

        private Refusal(String message, boolean tooLarge) {
            super(message);
            this.tooLarge = tooLarge;
        }

        public boolean isTooLarge() {
            return tooLarge;
        }
    }

    private final Pattern pattern;

    private Regex(Pattern pattern) {
        this.pattern = pattern;
    }

    /** @throws Refusal if it is not valid, or too large */
    public static Regex compile(String regex) {
        return compile(regex, MAX_CHARS);
    }

    /** As {@link #compile(String)}, where a pattern may be longer than usual. */
    public static Regex compile(String regex, int maxChars) {
        boolean mayNestTooDeeply = regex.chars().filter(c -> c == '(').count() > MAX_CHARS / 2;
        if (regex.length() > maxChars || mayNestTooDeeply || unrolledSize(regex) > MAX_UNROLLED_CHARS)
            throw new Refusal("is too large", true);
        try {
            return new Regex(Pattern.compile(regex));
        } catch (PatternSyntaxException e) {
            throw new Refusal("is not valid: " + e.getDescription(), false);
        }
    }

    public boolean isFoundIn(String text) {
        return pattern.matcher(text).find();
    }

    /** Gives each match in turn. An empty match right after another does not count. */
    public void forEachMatch(String text, Consumer<Matcher> action) {
        int end = -1;
        for (Matcher match = pattern.matcher(text); match.find(); end = match.end()) {
            if (match.end() != end) action.accept(match);
        }
    }

    /**
     * Replaces every match. The replacement may hold {@code $1}, <code>${name}</code> and {@code $$}.
     *
     * @param limit is told the result's length as it grows, and throws to stop it
     */
    public String replace(String text, String replacement, IntConsumer limit) {
        return replace(
                text, limit, match -> new Regex(REFERENCE).replace(replacement, limit, each -> group(each, match)));
    }

    private String replace(String text, IntConsumer limit, Function<Matcher, String> replacement) {
        StringBuilder out = new StringBuilder();
        int[] done = {0};
        forEachMatch(text, match -> {
            limit.accept(out.append(text, done[0], match.start())
                    .append(replacement.apply(match))
                    .length());
            done[0] = match.end();
        });
        return out.append(text, done[0], text.length()).toString();
    }

    private String group(Matcher reference, Matcher match) {
        String name = reference.group(1) != null ? reference.group(1) : reference.group(2);
        if (name == null) return "$";
        Integer index = name.matches("\\d{1,4}")
                ? Integer.valueOf(name)
                : pattern.namedGroups().get(name);
        return index == null || index > match.groupCount() ? "" : requireNonNullElse(match.group(index), "");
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
