/**
 * What a record component says about itself beyond its JSON: its spelling in HCL, its default, its limits, and what
 * changing it does. Decoding, admission, validation, the diff and the job reference all follow from these.
 */
@NullMarked
package dev.caravan.model.schema;

import org.jspecify.annotations.NullMarked;
