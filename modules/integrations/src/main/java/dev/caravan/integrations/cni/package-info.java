/** A runtime for the Container Network Interface: reads network configurations, and runs their plugins. */
@NullMarked
package dev.caravan.integrations.cni;

import org.jspecify.annotations.NullMarked;
