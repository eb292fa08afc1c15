/** HCL1's looser forms, as agent configuration and policies use them. */
@NullMarked
package dev.caravan.hcl.config;

import org.jspecify.annotations.NullMarked;
