package dev.caravan.model.job;

import dev.caravan.model.codec.Json;

/** How a constraint or an affinity compares an attribute with a value. */
public enum Operator {
    @Json(
            value = "=",
            aliases = {"==", "is"})
    EQUAL,
    @Json(value = "!=", aliases = "not")
    NOT_EQUAL,
    @Json("<")
    LESS,
    @Json("<=")
    LESS_OR_EQUAL,
    @Json(">")
    GREATER,
    @Json(">=")
    GREATER_OR_EQUAL,
    REGEXP,
    VERSION,
    SEMVER,
    @Json(value = "set_contains", aliases = "set_contains_all")
    SET_CONTAINS,
    @Json("set_contains_any")
    SET_CONTAINS_ANY,
    @Json("is_set")
    IS_SET,
    @Json("is_not_set")
    IS_NOT_SET,
    @Json("distinct_hosts")
    DISTINCT_HOSTS,
    @Json("distinct_property")
    DISTINCT_PROPERTY;

    /** Whether the answer depends on where other allocations are, not on the node alone. */
    public boolean isDistinct() {
        return this == DISTINCT_HOSTS || this == DISTINCT_PROPERTY;
    }
}
