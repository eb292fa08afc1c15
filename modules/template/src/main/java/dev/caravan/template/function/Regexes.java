package dev.caravan.template.function;

import dev.caravan.template.value.Limits;
import dev.caravan.template.value.TemplateException;
import dev.caravan.text.Regex;
import java.util.ArrayList;
import java.util.List;

/** The functions over regular expressions, within the limits of a rendering. */
public final class Regexes {

    private Regexes() {}

    public static boolean matches(String regex, String text) {
        return compile(regex).isFoundIn(text);
    }

    /** At most so many matches; with a negative limit, all. */
    public static List<String> findAll(String regex, String text, int limit) {
        List<String> found = new ArrayList<>();
        compile(regex).forEachMatch(text, match -> {
            Limits.checkElements(found.size());
            if (found.size() != limit) found.add(match.group());
        });
        return found;
    }

    public static List<String> split(String regex, String text, int limit) {
        List<String> pieces = new ArrayList<>();
        if (limit == 0) return pieces;
        int[] done = {0};
        compile(regex).forEachMatch(text, match -> {
            Limits.checkElements(pieces.size());
            if (pieces.size() == limit - 1 || match.end() == 0 || match.start() == text.length()) return;
            pieces.add(text.substring(done[0], match.start()));
            done[0] = match.end();
        });
        pieces.add(text.substring(done[0]));
        return pieces;
    }

    public static String replace(String regex, String text, String replacement) {
        return compile(regex).replace(text, replacement, Limits::checkText);
    }

    private static Regex compile(String regex) {
        try {
            return Regex.compile(regex);
        } catch (Regex.Refusal e) {
            throw new TemplateException(
                    "the pattern " + (e.isTooLarge() ? "is over the limit of size" : e.getMessage()));
        }
    }
}
