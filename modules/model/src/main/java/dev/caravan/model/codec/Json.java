package dev.caravan.model.codec;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The name on the wire of a record component, an enum constant or a member of a sealed interface, where it is not
 * the regular one of {@link WireNames}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.METHOD, ElementType.FIELD, ElementType.TYPE})
public @interface Json {
    String value();

    /** Older spellings, which are read but never written. */
    String[] aliases() default {};
}
