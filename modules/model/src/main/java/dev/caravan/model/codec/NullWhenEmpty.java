package dev.caravan.model.codec;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * JSON has {@code null} for this field when it is null or empty, as for Go's nil. On a record or a package, this holds
 * for all its lists, sets and maps.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.TYPE, ElementType.PACKAGE})
public @interface NullWhenEmpty {}
