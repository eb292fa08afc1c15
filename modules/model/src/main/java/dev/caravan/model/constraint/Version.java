package dev.caravan.model.constraint;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A version such as {@code 1.2.3-beta.1+build}. Missing segments count as zero, and the build is ignored.
 *
 * @param prerelease empty for a release
 */
record Version(List<Long> segments, String prerelease) {
    private static final Pattern SYNTAX = Pattern.compile(
            "v?(?<numbers>[0-9][0-9.]*+)(?:(?<dash>-?)(?<pre>[0-9A-Za-z~.-]++))?(?:\\+[0-9A-Za-z~.-]++)?");
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

    /** Reads a version; unless {@code strict}, a pre-release needs no dash before it, as in {@code 1.2beta}. */
    static Optional<Version> parse(String text, boolean strict) {
        Matcher matcher = SYNTAX.matcher(text);
        if (!matcher.matches() || (strict && "".equals(matcher.group("dash")))) {
            return Optional.empty();
        }
        List<String> numbers = List.of(matcher.group("numbers").split("\\.", -1));
        if (!numbers.stream().allMatch(Version::isNumber)) {
            return Optional.empty();
        }
        return Optional.of(new Version(
                numbers.stream().map(Long::valueOf).toList(), requireNonNullElse(matcher.group("pre"), "")));
    }

    private static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    boolean isPrerelease() {
        return !prerelease.isEmpty();
    }

    int order(Version other) {
        int order = orderOfSegments(other, Integer.MAX_VALUE);
        if (order != 0) {
            return order;
        }
        return isPrerelease() && other.isPrerelease()
                ? Arrays.compare(prerelease.split("\\.", -1), other.prerelease.split("\\.", -1), Version::orderOfParts)
                : Boolean.compare(other.isPrerelease(), isPrerelease());
    }

    /** Compares the first {@code count} segments alone. */
    int orderOfSegments(Version other, int count) {
        int length = Math.min(count, Math.max(segments.size(), other.segments.size()));
        for (int i = 0; i < length; i++) {
            if (segment(i) != other.segment(i)) {
                return Long.compare(segment(i), other.segment(i));
            }
        }
        return 0;
    }

    private long segment(int index) {
        return index < segments.size() ? segments.get(index) : 0;
    }

    /** Numbers sort by value, and before words. */
    private static int orderOfParts(String left, String right) {
        if (isNumber(left) != isNumber(right)) {
            return isNumber(left) ? -1 : 1;
        }
        return isNumber(left) ? Long.compare(Long.parseLong(left), Long.parseLong(right)) : left.compareTo(right);
    }
}
