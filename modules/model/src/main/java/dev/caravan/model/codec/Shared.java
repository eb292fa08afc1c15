package dev.caravan.model.codec;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * In one Smile document, each instance of this record is written once and then referred to, so that what was one
 * object before is one object after decoding. JSON is not affected.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Shared {
    /** Whether one instance goes to many readers, and is worth encoding only once: see {@link BinaryCodec#writeForMany}. */
    boolean widely() default false;
}
