/** An allocation's services: what is listed for them, and their checks. */
@NullMarked
package dev.caravan.node.service;

import org.jspecify.annotations.NullMarked;
