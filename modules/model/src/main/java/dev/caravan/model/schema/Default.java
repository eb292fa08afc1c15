package dev.caravan.model.schema;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The value of a component that was left out, spelled as in HCL. Left out means null, or for a string, a list or a
 * primitive, empty or zero.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Default {
    /** Stands for a block that has only its own defaults. */
    String BLOCK = "{}";

    String value();

    /** Tools compare what Nomad prints at each stage, so each default appears at the stage where Nomad's does. */
    Stage at() default Stage.CANONICAL;
}
