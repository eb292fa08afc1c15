package dev.caravan.model.constraint;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Bounds such as {@code >= 1.2, < 2}.
 *
 * @param semver whether a pre-release is simply ordered before its release; otherwise it is in range only of bounds
 *     that are pre-releases of the same version
 */
record VersionRange(List<Bound> bounds, boolean semver) {
    /** Longer ones first, since some begin with others. None means equality. */
    private static final List<String> COMPARISONS = List.of("~>", ">=", "<=", "!=", ">", "<", "=", "");

    record Bound(String comparison, Version version) {}

    static VersionRange parse(String text, boolean semver) {
        List<Bound> bounds = new ArrayList<>();
        for (String part : text.split(",", -1)) {
            String bound = part.strip();
            String comparison =
                    COMPARISONS.stream().filter(bound::startsWith).findFirst().orElseThrow();
            Optional<Version> version =
                    Version.parse(bound.substring(comparison.length()).strip(), semver);
            if (version.isEmpty() || (semver && comparison.equals("~>"))) {
                throw new IllegalArgumentException("invalid %s constraint \"%s\": write bounds such as \">= 1.2, < 2\""
                        .formatted(semver ? "semver" : "version", text));
            }
            bounds.add(new Bound(comparison, version.get()));
        }
        return new VersionRange(List.copyOf(bounds), semver);
    }

    boolean contains(String text) {
        return Version.parse(text, false)
                .filter(version -> bounds.stream().allMatch(bound -> meets(version, bound)))
                .isPresent();
    }

    private boolean meets(Version version, Bound bound) {
        Version limit = bound.version();
        int order = version.order(limit);
        boolean comparable = semver
                || !version.isPrerelease()
                || (limit.isPrerelease() && version.orderOfSegments(limit, Integer.MAX_VALUE) == 0);
        return switch (bound.comparison()) {
            case "!=" -> order != 0;
            case ">" -> comparable && order > 0;
            case ">=" -> comparable && order >= 0;
            case "<" -> comparable && order < 0;
            case "<=" -> comparable && order <= 0;
            case "~>" ->
                comparable
                        && order >= 0
                        && version.isPrerelease() == limit.isPrerelease()
                        && version.orderOfSegments(limit, limit.segments().size() - 1) == 0;
            default -> order == 0;
        };
    }
}
