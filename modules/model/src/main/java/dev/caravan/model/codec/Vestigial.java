package dev.caravan.model.codec;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Fields that Nomad's JSON for this record has, and that mean nothing here. Each is written with its type's zero, since
 * typed clients fail without it, and is neither stored nor read.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Vestigial {
    String[] numbers() default {};

    String[] texts() default {};

    String[] flags() default {};

    String[] nulls() default {};
}
