/** An allocation's folder: its layout, and reading and writing in it without being led outside. */
@NullMarked
package dev.caravan.node.files;

import org.jspecify.annotations.NullMarked;
