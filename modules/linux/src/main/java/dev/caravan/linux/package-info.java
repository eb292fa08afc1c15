/** System calls, cgroups, namespaces and terminals. */
@NullMarked
package dev.caravan.linux;

import org.jspecify.annotations.NullMarked;
