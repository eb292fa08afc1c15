package dev.caravan.model.constraint;

import dev.caravan.model.job.Operator;
import dev.caravan.text.Regex;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An operator and its right-hand side, prepared once to be tried on many values. Safe for any thread. */
@FunctionalInterface
public interface Condition {
    /** Tries the value of an attribute, or null where a node lacks it. */
    boolean test(@Nullable String value);

    /**
     * Prepares a condition. A right-hand side that is malformed matches nothing, and the {@code distinct} operators,
     * which one value cannot decide, match everything.
     *
     * @param wanted null if it names an attribute that the node lacks
     */
    static Condition compile(Operator operator, @Nullable String wanted) {
        return switch (operator) {
            case IS_SET -> value -> value != null;
            case IS_NOT_SET -> value -> value == null;
            case NOT_EQUAL -> value -> !Objects.equals(value, wanted);
            case DISTINCT_HOSTS, DISTINCT_PROPERTY -> _ -> true;
            default -> {
                try {
                    Predicate<String> test = wanted == null ? _ -> false : comparison(operator, wanted);
                    yield value -> value != null && test.test(value);
                } catch (IllegalArgumentException malformed) {
                    yield _ -> false;
                }
            }
        };
    }

    /** Why this right-hand side is malformed, if it is. */
    static Optional<String> problemWith(Operator operator, String wanted) {
        try {
            comparison(operator, wanted);
            return Optional.empty();
        } catch (IllegalArgumentException malformed) {
            return Optional.of(String.valueOf(malformed.getMessage()));
        }
    }

    private static Predicate<String> comparison(Operator operator, String wanted) {
        return switch (operator) {
            case LESS -> value -> order(value, wanted) < 0;
            case LESS_OR_EQUAL -> value -> order(value, wanted) <= 0;
            case GREATER -> value -> order(value, wanted) > 0;
            case GREATER_OR_EQUAL -> value -> order(value, wanted) >= 0;
            case REGEXP -> regexp(wanted);
            case VERSION -> VersionRange.parse(wanted, false)::contains;
            case SEMVER -> VersionRange.parse(wanted, true)::contains;
            case SET_CONTAINS -> {
                Set<String> members = members(wanted);
                yield value -> members(value).containsAll(members);
            }
            case SET_CONTAINS_ANY -> {
                Set<String> members = members(wanted);
                yield value -> !Collections.disjoint(members(value), members);
            }
            default -> wanted::equals;
        };
    }

    /** As numbers where both sides are, and otherwise as text. */
    private static int order(String left, String right) {
        try {
            return new BigDecimal(left).compareTo(new BigDecimal(right));
        } catch (NumberFormatException notNumbers) {
            return left.compareTo(right);
        }
    }

    private static Predicate<String> regexp(String expression) {
        try {
            return Regex.compile(expression, Integer.MAX_VALUE)::isFoundIn;
        } catch (Regex.Refusal e) {
            throw new IllegalArgumentException("invalid regular expression: it " + e.getMessage(), e);
        }
    }

    private static Set<String> members(String list) {
        return Arrays.stream(list.split(",", -1)).map(String::strip).collect(Collectors.toUnmodifiableSet());
    }
}
