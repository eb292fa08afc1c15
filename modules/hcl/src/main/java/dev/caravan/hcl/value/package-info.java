/** HCL's values and types, and the conversions between them. */
@NullMarked
package dev.caravan.hcl.value;

import org.jspecify.annotations.NullMarked;
