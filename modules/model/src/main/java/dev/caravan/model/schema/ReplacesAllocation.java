package dev.caravan.model.schema;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Any change in or under this component replaces running allocations; all other changes are made in place. The
 * scheduler's decision and the label that {@code job plan} shows both come from this.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface ReplacesAllocation {}
