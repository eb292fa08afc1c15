package dev.caravan.model.validation;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.constraint.Condition;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Operator;
import dev.caravan.model.job.Spread;
import dev.caravan.model.job.SpreadTarget;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Constraints, affinities and spreads. */
final class PlacementRules {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}]*)}");
    private static final Pattern NODE_PROPERTY =
            Pattern.compile("(attr|meta|device)\\..+|node\\.(unique\\.id|unique\\.name|datacenter|class|pool|region)");

    private PlacementRules() {}

    static void check(
            JobType type, List<Constraint> constraints, List<Affinity> affinities, List<Spread> spreads, Place place) {
        place.each("constraints", constraints, PlacementRules::check);
        place.each("affinities", affinities, (affinity, at) -> {
            at.errorIf(type == JobType.SYSTEM, "", "system jobs cannot have an affinity block");
            check(affinity, at);
        });
        place.each("spreads", spreads, (spread, at) -> {
            at.errorIf(type == JobType.SYSTEM, "", "system jobs cannot have a spread block");
            check(spread, at);
        });
    }

    /** A task or a device is not placed by itself, so it cannot be kept apart from others. */
    static void checkWithinGroup(JobType type, List<Constraint> constraints, List<Affinity> affinities, Place place) {
        check(type, constraints, affinities, List.of(), place);
        place.each(
                "constraints",
                constraints,
                (constraint, at) -> at.errorIf(
                        operator(constraint.operand())
                                .filter(Operator::isDistinct)
                                .isPresent(),
                        "operand",
                        constraint.operand() + " belongs in a job or a group"));
    }

    private static Optional<Operator> operator(String operand) {
        return WireNames.parse(Operator.class, operand);
    }

    private static void check(Constraint constraint, Place place) {
        operator(constraint.operand()).ifPresent(operator -> {
            String value = constraint.rTarget();
            switch (operator) {
                case DISTINCT_HOSTS -> {}
                case DISTINCT_PROPERTY ->
                    place.errorIf(
                            !value.matches("|0*[1-9][0-9]{0,8}"),
                            "rTarget",
                            "distinct_property allows a count of 1 or more, not " + Place.quote(value));
                case IS_SET, IS_NOT_SET ->
                    place.errorIf(!value.isEmpty(), "rTarget", constraint.operand() + " takes no value");
                default -> checkValue(operator, value, place);
            }
            if (operator != Operator.DISTINCT_HOSTS) {
                checkAttribute(constraint.lTarget(), place);
            }
        });
    }

    private static void check(Affinity affinity, Place place) {
        place.errorIf(affinity.weight() == 0, "weight", "weight cannot be zero");
        place.errorIf(affinity.lTarget().isEmpty(), "lTarget", "missing attribute");
        operator(affinity.operand()).ifPresent(operator -> {
            if (operator.isDistinct() || operator == Operator.IS_SET || operator == Operator.IS_NOT_SET) {
                place.error("operand", "an affinity cannot use the operator " + affinity.operand());
            } else {
                checkValue(operator, affinity.rTarget(), place);
            }
        });
    }

    private static void checkValue(Operator operator, String value, Place place) {
        if (value.isEmpty() && operator != Operator.REGEXP) {
            place.error("rTarget", "missing value: the operator " + WireNames.of(operator) + " needs one");
        } else {
            Condition.problemWith(operator, value).ifPresent(problem -> place.error("rTarget", problem));
        }
    }

    private static void checkAttribute(String attribute, Place place) {
        place.errorIf(attribute.isEmpty(), "lTarget", "missing attribute");
        Matcher reference = REFERENCE.matcher(attribute);
        place.errorIf(
                reference.matches()
                        && !NODE_PROPERTY.matcher(reference.group(1)).matches(),
                "lTarget",
                "unsupported attribute " + Place.quote(attribute) + ": use ${attr.*}, ${meta.*}, or ${node.*} with"
                        + " unique.id, unique.name, datacenter, class or pool");
    }

    private static void check(Spread spread, Place place) {
        place.distinct("spreadTarget", spread.spreadTarget(), SpreadTarget::value, "value");
        long sum =
                spread.spreadTarget().stream().mapToLong(SpreadTarget::percent).sum();
        place.errorIf(sum > 100, "", "the targets' percentages add up to " + sum + ", which is more than 100");
    }
}
