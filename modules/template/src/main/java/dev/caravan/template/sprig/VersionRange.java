package dev.caravan.template.sprig;

import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateException;
import java.util.stream.Stream;

/** Ranges of versions, such as {@code >= 1.2, < 2 || ^3.1}. A prerelease is in a range only if that names one. */
final class VersionRange {
    private VersionRange() {}

    static boolean allows(String range, Version version) {
        return Strings.split(range, "||", -1).stream().anyMatch(choice -> allowsAll(choice, version));
    }

    private static boolean allowsAll(String terms, Version version) {
        String spelled =
                terms.strip().replaceAll("(\\S++) - (\\S++)", ">=$1 <=$2").replaceAll("([<>=~^])\\s++", "$1");
        return Stream.of(spelled.split("[,\\s]+")).allMatch(term -> allowsOne(term, version));
    }

    private static boolean allowsOne(String term, Version version) {
        Version bound = Version.parse(term.replaceFirst("^[<>=!~^]{1,2}", ""));
        String operator = Strings.trimSuffix(bound.original(), term);
        int given = bound.numbers().size();
        // A partial bound stands for every version that starts with it.
        int order = given < 3 && bound.prerelease().isEmpty() && version.shares(bound, given)
                ? 0
                : version.compareTo(bound);
        if (!version.prerelease().isEmpty() && bound.prerelease().isEmpty() && !operator.equals("!=")) return false;
        return switch (operator) {
            case "", "=" -> order == 0;
            case "!=" -> order != 0;
            case ">" -> order > 0;
            case "<" -> order < 0;
            case ">=", "=>" -> order >= 0;
            case "<=", "=<" -> order <= 0;
            case "~", "~>" -> order >= 0 && version.shares(bound, Math.min(given, 2));
            case "^" ->
                order >= 0
                        && version.shares(
                                bound,
                                Math.min(
                                        given,
                                        1
                                                + (int) bound.numbers().stream()
                                                        .takeWhile(n -> n == 0)
                                                        .count()));
            default -> throw new TemplateException("\"" + operator + "\" is not an operator on versions");
        };
    }
}
