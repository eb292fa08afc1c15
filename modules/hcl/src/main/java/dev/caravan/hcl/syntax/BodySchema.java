package dev.caravan.hcl.syntax;

import java.util.Optional;

/** What HCL's JSON syntax cannot show by itself: which of an object's members are blocks. */
@FunctionalInterface
public interface BodySchema {
    BodySchema ONLY_ATTRIBUTES = _ -> Optional.empty();

    /** A type of block: how many labels it takes, and what it holds. */
    record Nested(int labels, BodySchema body) {}

    /** Empty if the name is an attribute's. */
    Optional<Nested> block(String name);

    /** Whether this attribute's string is an expression, such as a type, and not a template. */
    default boolean isCode(String attribute) {
        return false;
    }
}
