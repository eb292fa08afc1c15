/** Parses, evaluates and formats HCL2, and reads the looser forms of HCL1. */
@NullMarked
package dev.caravan.hcl;

import org.jspecify.annotations.NullMarked;
