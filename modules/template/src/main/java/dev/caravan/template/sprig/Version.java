package dev.caravan.template.sprig;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.template.value.Struct;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.TemplateObject;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A semantic version, perhaps partial, as in a range.
 *
 * @param numbers major, minor and patch, up to the first that is left out or is a wildcard
 */
record Version(List<Long> numbers, String prerelease, String metadata, String original) implements Comparable<Version> {
    private static final Pattern SHAPE =
            Pattern.compile("v?((?:\\d{1,18}|[xX*])(?:\\.(?:\\d{1,18}|[xX*])){0,2})(?:-([\\w.-]+))?(?:\\+([\\w.-]+))?");

    static Version parse(String text) {
        Matcher parts = SHAPE.matcher(text);
        if (!parts.matches()) throw new TemplateException("\"" + text + "\" is not a semantic version");
        List<Long> numbers = Stream.of(parts.group(1).split("\\."))
                .takeWhile(part -> part.matches("\\d+"))
                .map(Long::valueOf)
                .toList();
        return new Version(
                numbers, requireNonNullElse(parts.group(2), ""), requireNonNullElse(parts.group(3), ""), text);
    }

    long number(int index) {
        return index < numbers.size() ? numbers.get(index) : 0;
    }

    /** Whether the first so many numbers are the same. */
    boolean shares(Version other, int count) {
        return IntStream.range(0, count).allMatch(i -> number(i) == other.number(i));
    }

    @Override
    public int compareTo(Version other) {
        for (int i = 0; i < 3; i++) {
            if (number(i) != other.number(i)) return Long.compare(number(i), other.number(i));
        }
        if (prerelease.isEmpty() || other.prerelease.isEmpty())
            return Boolean.compare(prerelease.isEmpty(), other.prerelease.isEmpty());
        return Arrays.compare(
                prerelease.split("\\.", -1), other.prerelease.split("\\.", -1), Version::compareIdentifiers);
    }

    private static int compareIdentifiers(String a, String b) {
        boolean aNumeric = a.matches("\\d+");
        boolean bNumeric = b.matches("\\d+");
        if (aNumeric && bNumeric) return new BigInteger(a).compareTo(new BigInteger(b));
        return aNumeric || bNumeric ? Boolean.compare(bNumeric, aNumeric) : a.compareTo(b);
    }

    TemplateObject toObject() {
        String text = number(0) + "." + number(1) + "." + number(2) + (prerelease.isEmpty() ? "" : "-" + prerelease)
                + (metadata.isEmpty() ? "" : "+" + metadata);
        return Struct.builder("*semver.Version")
                .printsAs(text)
                .standsFor(text)
                .field("Major", number(0))
                .field("Minor", number(1))
                .field("Patch", number(2))
                .field("Prerelease", prerelease)
                .field("Metadata", metadata)
                .field("Original", original)
                .method("Compare", TemplateFunction.of(1, a -> Integer.signum(compareTo(parse(a.string(0))))))
                .method("LessThan", TemplateFunction.of(1, a -> compareTo(parse(a.string(0))) < 0))
                .method("GreaterThan", TemplateFunction.of(1, a -> compareTo(parse(a.string(0))) > 0))
                .method("Equal", TemplateFunction.of(1, a -> compareTo(parse(a.string(0))) == 0))
                .build();
    }
}
